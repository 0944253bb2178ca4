/* A region and its neighbourhood, reduced to a standard number of samples. So the figures mean the same for
 * an icon and a banner, and cost about the same. */
#ifndef SIDEEYE_REGIONS_CUTOUT_H
#define SIDEEYE_REGIONS_CUTOUT_H

#include "eval/plane.h"
#include "sideeye.h"

enum { LAB_CHANNELS = 3 };

typedef SideeyeRegion Box; /* in samples */

typedef struct {
    int x, y;
} Shift;

typedef struct {
    Plane colour[LAB_CHANNELS]; /* CIELAB */
    Plane edges[LAB_CHANNELS];  /* the band of each that carries shape */
    Box region;
} Cutout;

/* The side of a sample. */
int cutout_step_px(SideeyeRegion region);

/* Takes `border` samples on each side too; past the image they repeat its edge. False if memory ran out.
 * The caller frees the cutout either way. */
bool cutout_make(const SideeyeImage *image, SideeyeRegion region, int border, Cutout *cutout);
void cutout_free(Cutout *cutout);

static inline Box box_grown(Box box, int by) {
    return (Box){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

#endif
