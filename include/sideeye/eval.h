/* Comparing with the model "ttm". Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_EVAL_H
#define SIDEEYE_PUBLIC_EVAL_H

#include "model.h"

#define SIDEEYE_MAX_COMPARED_PIXELS (1 << 24)

/* How one candidate, such as a model's output, compares. docs/eval.md defines the figures. Each is NaN where
 * there is nothing to measure. Levels run from 0 to 255. */
typedef struct {
    double statistic_mean, statistic_deviation; /* over the pooling windows, against the reference */
    double fovea_levels;                        /* from the picture, in the fovea */
    double distance_levels;                     /* from the reference, everywhere */
    /* What survives of the picture in the ring: 1 is all of it. */
    double shape, fine_position, coarse_position;
} SideeyeComparison;

/* Fails for a picture or view that cannot be compared, and with SIDEEYE_ERROR_FORMAT for a `reference` that
 * cannot be an output for them: one of another size, or with another fovea. `reference` may be NULL. */
SIDEEYE_API SideeyeStatus sideeye_check_comparable(const SideeyeImage *picture, const SideeyeView *view,
                                                   const SideeyeImage *reference, SideeyeError *error);

/* Fills a comparison for each of `count` candidates of the picture's size. `reference` is what "ttm" makes of
 * the picture and view, and `ring_px` is the eccentricity at which shape and position are measured. */
SIDEEYE_API SideeyeStatus sideeye_compare(SideeyeContext *context, const SideeyeImage *picture,
                                          const SideeyeView *view, const SideeyeImage *reference,
                                          double ring_px, const SideeyeImage *candidates, int count,
                                          SideeyeComparison *comparisons, SideeyeError *error);

/* The `fovea_levels` of an fgn's network itself, without the picture's own pixels pasted over its output. */
SIDEEYE_API SideeyeStatus sideeye_measure_fgn_fovea(SideeyeModel *model, const SideeyeImage *picture,
                                                    const SideeyeView *view, double *levels,
                                                    SideeyeError *error);

#endif
