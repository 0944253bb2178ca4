/* The steerable pyramid, one filter at a time and in double precision. */
#ifndef SIDEEYE_REFERENCE_PYRAMID_H
#define SIDEEYE_REFERENCE_PYRAMID_H

#include "reference/fourier.h"

enum { OPPONENT_CHANNELS = 3 };

/* The maps of an octave. The pixel level has the first two kinds only. */
enum {
    MAP_RESIDUAL,                              /* low-pass luminance; high-pass at the pixel level */
    MAP_COLOUR,                                /* unoriented opponent bands; the colours at the pixel level */
    MAP_BAND = MAP_COLOUR + OPPONENT_CHANNELS, /* by orientation, then their parents */
    MAP_PARENT = MAP_BAND + ORIENTATIONS,
    MAP_COUNT = MAP_PARENT + ORIENTATIONS,
};

typedef struct {
    int step_px;
    Extent picture, padded; /* in samples */
    double complex *maps;   /* MAP_COUNT of the padded size */
} ReferenceLevel;

typedef struct {
    ReferenceLevel levels[LEVELS];
} ReferencePyramid;

double reference_opponent(const float *rgb, int channel);

/* `picture` has four floats a pixel, and is `size` halved this often; finer octaves stay empty. After a
 * failure the result is only fit for freeing. */
ReferencePyramid reference_pyramid(Device *device, const float *picture, Extent size, int halvings);
void reference_pyramid_free(ReferencePyramid *pyramid);

static inline double complex *reference_sample(const ReferenceLevel *level, int map, int x, int y) {
    return &level->maps[(map * level->padded.height + y) * level->padded.width + x];
}

#endif
