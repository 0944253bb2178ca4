/* The discrete Fourier transform by its definition, and the check of the FFT against it. */
#ifndef SIDEEYE_REFERENCE_FOURIER_H
#define SIDEEYE_REFERENCE_FOURIER_H

#include "cl/statistics/layout.h"
#include "reference/check.h"

#include <complex.h>

/* In place and unnormalised. `sign` is the exponent's: -1 forward, 1 inverse. */
void reference_dft(Device *device, double complex *values, Extent size, int sign);

extern const KernelCheck fft_checks[];

#endif
