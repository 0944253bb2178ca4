/* Mean absolute differences between two images of one size, in levels from 0 to 255. */
#ifndef SIDEEYE_EVAL_LEVELS_H
#define SIDEEYE_EVAL_LEVELS_H

#include "sideeye.h"

/* From the fixation to the pixel's centre. */
double eccentricity_px(const SideeyeView *view, int x, int y);

/* Holds every pixel within the radius, and at least one pixel. Its corner is a multiple of the step. */
SideeyeRegion box_around_fixation(const SideeyeImage *image, const SideeyeView *view, double radius_px,
                                  int step_px);

double levels_apart(const SideeyeImage *a, const SideeyeImage *b);

/* NaN if no pixel lies in the fovea. */
double levels_apart_in_fovea(const SideeyeImage *a, const SideeyeImage *b, const SideeyeView *view);

#endif
