/* Muon, after Jordan et al.: each filter steps along the orthogonal matrix nearest its momentum, so that rare
 * directions are learnt as fast as common ones. It shares Adam's state, and leaves the biases to it. */
#ifndef SIDEEYE_NN_MUON_H
#define SIDEEYE_NN_MUON_H

#include "nn/adam.h"

/* Keeps a matrix's singular vectors, and brings its singular values near 1, but for those under about a
 * 500th of its norm. */
void muon_orthogonalise(Device *device, float *matrix, size_t rows, size_t columns);

/* As adam_step, but it waits for the device. `weights` has the network's architecture, and is overwritten. */
void muon_step(Adam *adam, Weights *weights, float learning_rate, float gradient_scale, float max_norm);

#endif
