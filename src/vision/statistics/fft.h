/* Two-dimensional FFTs of run-time size, in place and unnormalised.
 *
 * A map is height x width x depth float4, each of them two complex numbers. The depth is 1 or 4.
 */
#ifndef SIDEEYE_VISION_STATISTICS_FFT_H
#define SIDEEYE_VISION_STATISTICS_FFT_H

#include "cl/statistics/layout.h"
#include "device/buffer.h"

/* All zeros is a valid plan of no size. */
typedef struct {
    Extent size;
    Buffer row_table, column_table, scratch;
} Fft;

/* The next length that is a multiple of FFT_ABREAST with no prime factor over 5. */
int fft_length_from(int least);

/* Both sides come from fft_length_from. */
void fft_plan(Device *device, Fft *fft, Extent size);
void fft_release(Fft *fft);

/* Takes everything outside the top left part `used` as zero. */
void fft_forward(Device *device, Fft *fft, Buffer *map, int depth, Extent used);

/* The adjoint of fft_forward: only the part `used` of the result is valid. */
void fft_inverse(Device *device, Fft *fft, Buffer *map, int depth, Extent used);

#endif
