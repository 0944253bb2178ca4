/* The limits of resolution, for the host and the kernels alike. docs/models.md gives their source. */
#ifndef SIDEEYE_CL_ACUITY_H
#define SIDEEYE_CL_ACUITY_H

/* For brightness, red-green and yellow-violet: the finest grating seen at the gaze, in cycles a degree, and
 * how much its period grows with each degree of eccentricity, as a share of that at the gaze. */
#define ACUITY_CENTRAL_CYCLES 47.2F, 44.4F, 26.6F
#define ACUITY_GROWTH 0.152F, 0.483F, 0.447F

#define ACUITY_LUMA 0.299F, 0.587F, 0.114F
#define ACUITY_ROUNDING 1e-5F        /* by which a colour may seem out of range when it is not */
#define ACUITY_SIGMA_PERIODS 0.1874F /* this Gaussian halves a grating's contrast */
#define ACUITY_REACH_SIGMAS 2.5F
#define ACUITY_MAX_REACH_PX 20 /* the margin of a window */
#define ACUITY_MAX_SIGMA_PX (ACUITY_MAX_REACH_PX / ACUITY_REACH_SIGMAS)
#define ACUITY_TILE_PX 8      /* a window is whole tiles */
#define ACUITY_ONSET_PX 48.0F /* the eccentricity at which it reaches full strength */

/* A work-item has a tile on a CPU, and a quad on a GPU. */
#define ACUITY_ITEM_WIDTH(gpu_shape) ((gpu_shape) ? QUAD_PX : ACUITY_TILE_PX)
#define ACUITY_ITEM_HEIGHT(gpu_shape) ((gpu_shape) ? 1 : ACUITY_TILE_PX)

#endif
