/* Checks of kernels against their plain C twins, for the tests and for any user's device. */
#ifndef SIDEEYE_REFERENCE_CHECK_H
#define SIDEEYE_REFERENCE_CHECK_H

#include "base/random.h"
#include "device/buffer.h"

typedef struct {
    const char *name;
    /* Draws sizes and values from `random`, and returns the worst relative error. */
    double (*run)(Device *device, Random *random);
    double tolerance;
    bool uses_gemm; /* so it is run through both back ends */
} KernelCheck;

/* The largest difference over the largest expected magnitude. Infinite if anything is not finite. */
double relative_error(const float *actual, const float *expected, size_t count);

/* The same, with the actual values on the device. */
double buffer_error(Device *device, const Buffer *actual, const float *expected, size_t count);

/* Host values in [-1, 1), also written to `buffer` unless it is NULL. NULL after a failure. */
float *random_values(Device *device, Random *random, Buffer *buffer, size_t count);

#endif
