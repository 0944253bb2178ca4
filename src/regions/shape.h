/* Looks for a region's edges in a glance. The whole may have moved, and each part a little further, so a
 * shape that is only shifted or gently bent is still found whole. */
#ifndef SIDEEYE_REGIONS_SHAPE_H
#define SIDEEYE_REGIONS_SHAPE_H

#include "regions/cutout.h"

/* In samples. */
enum {
    SHAPE_MARGIN = 3, /* around the region, for the outer side of its edges */
    SHAPE_SLACK = 1,  /* of each part, each way */
    SHAPE_MAX_REACH = 32,
};

typedef struct {
    double shape; /* NaN for a blank region */
    Shift shift;  /* of the whole */
} ShapeMatch;

/* The cutouts' border is at least the margin, the slack and `reach`. False if memory ran out. */
bool shape_match(const Cutout *original, const Cutout *seen, int reach, ShapeMatch *match);

#endif
