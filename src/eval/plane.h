/* One value a pixel, on the host. */
#ifndef SIDEEYE_EVAL_PLANE_H
#define SIDEEYE_EVAL_PLANE_H

#include "sideeye.h"

/* `values` is NULL if memory ran out. The caller frees it. */
typedef struct {
    int width, height;
    float *values;
} Plane;

enum { BLUR_REACH_SIGMAS = 4 };

/* The features between two sizes: one Gaussian blur less a wider one. */
typedef struct {
    double narrow_sigma_px, wide_sigma_px;
} Band;

/* All zeros. */
Plane plane_create(int width, int height);

/* The plane is mirrored at its edges. */
Plane plane_band(Plane plane, Band band);

/* That band of the mean of the image's channels in a box within it, in levels. */
Plane plane_of_band(const SideeyeImage *image, SideeyeRegion box, Band band);

/* The sum of squares in a box within the plane. */
double plane_energy(Plane plane, SideeyeRegion box);

#endif
