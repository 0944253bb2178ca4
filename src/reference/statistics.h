/* The pooled statistics, one at a time and in double precision, and the checks of the kernels against them.
 */
#ifndef SIDEEYE_REFERENCE_STATISTICS_H
#define SIDEEYE_REFERENCE_STATISTICS_H

#include "reference/check.h"
#include "vision/statistics/windows.h"

/* The pictures have four floats a pixel, and are `size` halved this often. */
double reference_squared_error(Device *device, const float *picture, const float *target, Extent size,
                               Pooling pooling, int halvings);

extern const KernelCheck statistics_checks[];

/* One case of the check of the gradient. */
double statistics_gradient_error(Device *device, Random *random, int halvings);

#endif
