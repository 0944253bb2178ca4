#ifndef SIDEEYE_TESTS_SUPPORT_NN_H
#define SIDEEYE_TESTS_SUPPORT_NN_H

#include "nn/weights.h"

/* Small, with every op, both strides, and tensors that several layers read. */
extern const Architecture SAMPLE_ARCHITECTURE;

/* Seeded weights whose biases are random too. */
Weights sample_weights(const Architecture *architecture, uint64_t seed);

#endif
