/* Acuity falls with eccentricity, so each doubling of it beyond RING_END_PX is computed at half the
 * resolution. A model sees one window at a time, and never a larger eccentricity than that. A uniform view is
 * one window at full resolution. */
#ifndef SIDEEYE_VISION_RINGS_H
#define SIDEEYE_VISION_RINGS_H

#include "cl/view/geometry.h"
#include "vision/picture.h"

enum {
    RING_SIZE_STEP_PX = 8, /* a window's sides are multiples of this */
    MAX_RINGS = 14,        /* enough for any fixation within SIDEEYE_MAX_COORDINATE */
};

/* Returns what is seen of `window`. Both are one float4 a pixel. */
typedef const Buffer *RingModel(Device *device, void *model, const Ring *ring, const Buffer *window);

/* All zeros is a valid start. */
typedef struct {
    bool avoids_halos; /* enlarges without overshooting at edges */
    Picture halved[MAX_RINGS - 1], composed[MAX_RINGS - 1];
    Buffer window;
    Picture own, own_halved;
} Rings;

void rings_release(Rings *rings);

void rings_render(Device *device, Rings *rings, const Picture *picture, const SideeyeView *view,
                  RingModel *render, void *model, Picture *glance);

/* The ring of this octave, where `picture` is already halved that often. Its width is zero if the picture
 * lies wholly beyond it. */
Ring ring_plan(const Picture *picture, const SideeyeView *view, int octave);
void ring_crop(Device *device, const Picture *picture, const Ring *ring, Buffer *window);
size_t ring_window_bytes(const Ring *ring);

/* The distances from the gaze between which a ring is seen, with a margin of context either side. */
float ring_inner_px(const Ring *ring);
float ring_outer_px(const Ring *ring);

/* The inverse of effective_eccentricity. */
float distance_at_eccentricity(float eccentricity, float fovea);

#endif
