/* Shared with the host. */
#ifndef SIDEEYE_CL_LEARN_ADAM_H
#define SIDEEYE_CL_LEARN_ADAM_H

enum { ADAM_PARTIAL_SUMS = 1024, ADAM_TEAM = 16 };

typedef struct {
    float learning_rate, gradient_scale, max_norm, beta1, beta2, epsilon;
} AdamSettings;

typedef struct {
    int steps;
    float gradient_norm;
    float first_correction, second_correction; /* for the moments having started at zero */
} AdamState;

#endif
