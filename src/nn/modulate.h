/* LAYER_MODULATE and its gradients. `size` is that of the input, and has even sides. */
#ifndef SIDEEYE_NN_MODULATE_H
#define SIDEEYE_NN_MODULATE_H

#include "nn/tensor.h"

void modulate_forward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                      Buffer *output);
void modulate_backward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                       const Buffer *output_gradient, GradientTarget to_input, GradientTarget to_control);

#endif
