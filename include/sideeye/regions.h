/* What survives of a marked region. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_REGIONS_H
#define SIDEEYE_PUBLIC_REGIONS_H

#include "image.h"
#include "view.h"

#define SIDEEYE_MAX_REGIONS 16
#define SIDEEYE_MAX_SURVEY_SEEDS 32
#define SIDEEYE_MAX_GRID_SIDE 64

/* A region counts as keeping its shape from this figure up. A convention, not a measured threshold. */
#define SIDEEYE_KEPT_SHAPE 0.6

/* In pixels, wholly inside its picture. */
typedef struct {
    int x, y, width, height;
} SideeyeRegion;

/* docs/comparing.md defines the figures. A share is from 0 to 1, or NaN if there was nothing to lose. */
typedef struct {
    double shape;    /* the share that survives */
    double colour;   /* the share of `contrast` that survives */
    double contrast; /* between the region and its surround in the picture, in CIE76 units */
} SideeyeSurvival;

/* `glance` is what a model made of `picture` and `view`. */
SIDEEYE_API SideeyeStatus sideeye_measure_region(const SideeyeImage *picture, const SideeyeImage *glance,
                                                 const SideeyeView *view, SideeyeRegion region,
                                                 SideeyeSurvival *survival, SideeyeError *error);

/* Fixations at the centres of equal cells that cover a picture, numbered by rows from the top left. */
typedef struct {
    int columns, rows;
} SideeyeGrid;

/* Moves the view's fixation to that cell. */
SIDEEYE_API void sideeye_fixate_cell(SideeyeGrid grid, int cell, const SideeyeImage *picture,
                                     SideeyeView *view);

/* A figure over several seeds. */
typedef struct {
    double mean, low, high;
} SideeyeSpread;

#define SIDEEYE_TOO_CLOSE (-1)

/* The index of the spread whose every seed beats every seed of the others, with a mean at least 0.05 higher.
 * SIDEEYE_TOO_CLOSE if there is none, or if any is NaN. */
SIDEEYE_API int sideeye_clear_best(const SideeyeSpread *spreads, int count);

typedef struct {
    const SideeyeImage *picture; /* must outlive the survey */
    SideeyeView view;            /* with the first seed; the others count up from it */
    const SideeyeRegion *regions;
    int region_count; /* may be zero */
    int seeds;
    SideeyeGrid map; /* the fixations of the maps, or zeros for none */
} SideeyeSurveyPlan;

typedef struct {
    SideeyeSpread shape, colour; /* NaN until every seed has been added */
    double contrast;
    /* The shape from each fixation of the map, valid until the survey is closed; NULL until all are added. */
    const double *map;
    double kept_share; /* of the map's fixations, those from which it keeps its shape; NaN without a map */
} SideeyeFindings;

/* Measures regions over seeds, then over a map of fixations. The caller renders the views, so it can share
 * its model, show progress, or stop:
 *
 *     while (sideeye_survey_next(survey, &view)) {
 *         sideeye_model_render(model, &view, &glance, NULL);
 *         sideeye_survey_add(survey, &glance, NULL);
 *     }
 */
typedef struct SideeyeSurvey SideeyeSurvey;

SIDEEYE_API SideeyeStatus sideeye_survey_open(const SideeyeSurveyPlan *plan, SideeyeSurvey **survey,
                                              SideeyeError *error);
SIDEEYE_API void sideeye_survey_close(SideeyeSurvey **survey);

/* Sets `view`, unless it is NULL, to the view that is needed next. Returns how many are still needed. */
SIDEEYE_API int sideeye_survey_next(const SideeyeSurvey *survey, SideeyeView *view);
SIDEEYE_API SideeyeStatus sideeye_survey_add(SideeyeSurvey *survey, const SideeyeImage *glance,
                                             SideeyeError *error);

/* `region` is an index into the plan's regions. */
SIDEEYE_API SideeyeFindings sideeye_survey_findings(const SideeyeSurvey *survey, int region);

#endif
