/* Loses position as crowding does: cells of small print, then patches, give way to look-alikes, and the whole
 * is gently warped. */
#ifndef SIDEEYE_VISION_DISARRAY_H
#define SIDEEYE_VISION_DISARRAY_H

#include "cl/view/disarray.h"
#include "vision/texture.h"

enum { PATCH_SIZES = 9 };

/* All zeros is a valid start. */
typedef struct {
    TextureMap texture; /* of the window as it came */
    Buffer guide;
    Buffer mixed, painted; /* after the cells, and after the patches */
    Buffer warp;           /* a WarpLine for each column, then each row */
    Buffer shuffled;       /* the result; a pixel's fourth value changes at each seam */
} Disarray;

void disarray_release(Disarray *disarray);
void disarray_shuffle(Device *device, Disarray *disarray, const Ring *ring, const Buffer *window);

/* Sizes count from the smallest, and each is painted over the one before. A uniform ring has one. */
PatchLattice disarray_lattice(const Ring *ring, int size);

#endif
