/* A region and its neighbourhood, reduced to a standard number of samples. So the figures mean the same for
 * an icon and a banner, and cost about the same. */
#ifndef SIDEEYE_REGIONS_PATCH_H
#define SIDEEYE_REGIONS_PATCH_H

#include "eval/plane.h"
#include "sideeye_regions.h"

enum { LAB_CHANNELS = 3 };

typedef SideeyeRegion Box; /* in samples */

typedef struct {
    int x, y;
} Shift;

typedef struct {
    Plane colour[LAB_CHANNELS]; /* CIELAB */
    Plane edges[LAB_CHANNELS];  /* the band of each that carries shape */
    Box region;
} Patch;

/* The side of a sample. */
int patch_step_px(SideeyeRegion region);

/* Takes `border` samples on each side too; past the image they repeat its edge. False if memory ran out.
 * The caller frees the patch either way. */
bool patch_cut(const SideeyeImage *image, SideeyeRegion region, int border, Patch *patch);
void patch_free(Patch *patch);

static inline Box box_grown(Box box, int by) {
    return (Box){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

#endif
