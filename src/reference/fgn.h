/* The paper's network in plain C, from its description in docs/fgn.md. */
#ifndef SIDEEYE_REFERENCE_FGN_H
#define SIDEEYE_REFERENCE_FGN_H

#include "models/fgn_network.h"
#include "reference/check.h"

extern const KernelCheck fgn_checks[];

/* Seeded weights in which every unit and bias matters to the result. Failures are recorded on the device. */
Weights lively_fgn_weights(Device *device, Random *random, int width);

/* Four floats a pixel in [0, 1), also written to `buffer`. NULL after a failure. */
float *random_colours(Device *device, Random *random, const Ring *window, Buffer *buffer);

/* What fgn_forward leaves in `seen`. The caller frees it. NULL after a failure. */
float *reference_fgn(Device *device, const Weights *weights, const Ring *window, const float *colours);

#endif
