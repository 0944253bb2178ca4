/* The Adam optimiser. A step never waits for the device. */
#ifndef SIDEEYE_NN_ADAM_H
#define SIDEEYE_NN_ADAM_H

#include "nn/network.h"

typedef struct {
    Device *device;
    Network *network;
    float beta1, beta2, epsilon; /* 0.9, 0.99 and 1e-8 unless the caller changes them */
    Buffer moments[ADAM_MOMENTS], state, partial_sums;
} Adam;

typedef struct {
    int steps;           /* those that were not skipped */
    float gradient_norm; /* at the last step, scaled but not clipped */
} AdamProgress;

Adam adam_create(Device *device, Network *network);
void adam_release(Adam *adam);

/* Updates the parameters from the gradients times `gradient_scale`, shortened to a global norm of at most
 * `max_norm` (which may be INFINITY). If the norm is not finite nothing changes. The gradients are kept. */
void adam_step(Adam *adam, float learning_rate, float gradient_scale, float max_norm);

/* Waits for the device. */
AdamProgress adam_progress(Adam *adam);

/* The moments and step count, to and from a checkpoint of the same architecture. Saving allocates
 * `weights->moments` if need be; restoring fails without them. */
void adam_save(Adam *adam, Weights *weights);
void adam_restore(Adam *adam, const Weights *weights);

#endif
