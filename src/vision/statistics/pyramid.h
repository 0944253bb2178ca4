/* A complex steerable pyramid of a padded picture, computed in the Fourier domain, and its adjoint.
 * cl/statistics/moments.h says what the maps hold. */
#ifndef SIDEEYE_VISION_STATISTICS_PYRAMID_H
#define SIDEEYE_VISION_STATISTICS_PYRAMID_H

#include "vision/statistics/fft.h"

typedef struct {
    Level shape;
    Fft fft;
    Buffer gains, tones;
    Buffer bands, lowpass, magnitudes; /* empty at the pixel level */
} PyramidLevel;

/* All zeros is a valid pyramid of no size. */
typedef struct {
    int first_octave; /* the picture comes halved this often, so finer octaves are left out */
    Buffer spectrum;
    PyramidLevel levels[LEVELS];
} Pyramid;

/* The size that a picture is padded to. */
Extent pyramid_padded(Extent picture);

/* Costs nothing while the padded size and the first octave stay the same. `picture` is at full resolution. */
void pyramid_plan(Device *device, Pyramid *pyramid, Extent picture, int first_octave);
void pyramid_release(Pyramid *pyramid);

/* Transforms the picture. Each level is then built by itself, to be used while it is still in cache. */
void pyramid_begin(Device *device, Pyramid *pyramid, const Buffer *picture);
void pyramid_build_level(Device *device, Pyramid *pyramid, int index);

/* Collects the gradients that have replaced a level's tones and bands. The pixel level goes first. */
void pyramid_collect_level(Device *device, Pyramid *pyramid, int index);
void pyramid_finish_gradient(Device *device, Pyramid *pyramid, Buffer *gradient);

#endif
