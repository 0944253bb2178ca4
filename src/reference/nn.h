/* Plain C twins of the networks' kernels, written for reading. Gradients are added to what is there. */
#ifndef SIDEEYE_REFERENCE_NN_H
#define SIDEEYE_REFERENCE_NN_H

#include "nn/adam.h"
#include "nn/conv.h"
#include "reference/check.h"

extern const KernelCheck nn_checks[];

typedef struct {
    int in_channels, out_channels, kernel, stride;
    int least_side, most_side;
} ConvCase;

/* One case of the checks of convolutions, or of their gradients. */
double conv_case_error(Device *device, Random *random, ConvCase shape, bool backward);

/* `addend` may be NULL. */
void reference_conv(const Conv *conv, const float *parameters, const float *input, const float *addend,
                    float *output);
float reference_activation_slope(Activation activation, float output);
void reference_conv_backward(const Conv *conv, const float *parameters, const float *input,
                             const float *sum_gradient, float *input_gradient, float *parameter_gradients);

void reference_modulate(TensorSize size, const float *input, const float *control, float *output);
void reference_modulate_backward(TensorSize size, const float *input, const float *control,
                                 const float *output_gradient, float *input_gradient,
                                 float *control_gradient);

/* A step on a checkpoint, with the betas and epsilon of `adam`. */
void reference_adam_step(const Adam *adam, const float *gradients, float learning_rate, float gradient_scale,
                         float max_norm, Weights *weights);

#endif
