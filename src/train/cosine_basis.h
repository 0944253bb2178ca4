/* Neighbouring pixels are alike, so the taps of a large kernel share one gradient, that of their mean, and
 * Adam either overshoots in the mean or never moves the rest. So it steps cosine coefficients instead, in
 * units that grow with frequency as fast as a picture's contrast falls. */
#ifndef SIDEEYE_TRAIN_COSINE_BASIS_H
#define SIDEEYE_TRAIN_COSINE_BASIS_H

#include "device/buffer.h"
#include "nn/weights.h"

enum { COSINE_MIN_SIDE = 4, COSINE_MAX_SIDE = 16 };

typedef enum { TAPS_TO_COSINES, COSINES_TO_TAPS, GRADIENTS_TO_COSINES } BasisChange;

/* What a coefficient of 1 adds to the orthonormal cosine transform of a kernel. */
double cosine_unit(int side, int across, int down);

/* Changes, in place, every kernel with a side in that range. `values` is laid out as the parameters of
 * `weights`. `tables` starts empty and is filled on first use. */
void cosine_basis_change(Device *device, Buffer *tables, const Weights *weights, Buffer *values,
                         BasisChange change);

#endif
