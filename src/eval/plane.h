/* One value a pixel, on the host. */
#ifndef SIDEEYE_EVAL_PLANE_H
#define SIDEEYE_EVAL_PLANE_H

#include "device/device.h"

/* `values` is NULL after a failure, which is recorded on the device. The caller frees it. */
typedef struct {
    int width, height;
    float *values;
} Plane;

/* The features between two sizes: one Gaussian blur less a wider one. */
typedef struct {
    double narrow_sigma_px, wide_sigma_px;
} Band;

/* That band of the mean of the image's channels, in levels. The image is mirrored at its edges. */
Plane plane_of_band(Device *device, const SideeyeImage *image, Band band);

#endif
