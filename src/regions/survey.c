/* Regions over many glances. */
#include "base/error.h"
#include "regions/measure.h"

#include <math.h>
#include <stdlib.h>

static const double SMALLEST_LEAD = 0.05;

typedef struct {
    SideeyeRegion box;
    double contrast;
    double shape[SIDEEYE_MAX_SURVEY_SEEDS], colour[SIDEEYE_MAX_SURVEY_SEEDS];
    double map[SIDEEYE_MAX_GRID_SIDE * SIDEEYE_MAX_GRID_SIDE];
} Record;

struct SideeyeSurvey {
    SideeyeSurveyPlan plan;
    int cells, added;
    Record records[];
};

void sideeye_fixate_cell(SideeyeGrid grid, int cell, const SideeyeImage *picture, SideeyeView *view) {
    int row = cell / grid.columns;
    view->x = (cell % grid.columns + 0.5) * picture->width / grid.columns;
    view->y = (row + 0.5) * picture->height / grid.rows;
}

static bool beats(SideeyeSpread a, SideeyeSpread b) {
    return a.low > b.high && a.mean >= b.mean + SMALLEST_LEAD;
}

int sideeye_clear_best(const SideeyeSpread *spreads, int count) {
    for (int best = 0; best < count; best++) {
        int beaten = 0;
        for (int other = 0; other < count; other++)
            beaten += beats(spreads[best], spreads[other]);
        if (beaten > 0 && beaten == count - 1)
            return best;
    }
    return SIDEEYE_TOO_CLOSE;
}

static bool is_grid_side(int side) {
    return side >= 1 && side <= SIDEEYE_MAX_GRID_SIDE;
}

static SideeyeStatus check_plan(const SideeyeSurveyPlan *plan, SideeyeError *error) {
    if (plan->seeds < 1 || plan->seeds > SIDEEYE_MAX_SURVEY_SEEDS)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the seeds must be from 1 to %d",
                         SIDEEYE_MAX_SURVEY_SEEDS);
    if (plan->region_count < 0 || plan->region_count > SIDEEYE_MAX_REGIONS)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a picture may have up to %d regions",
                         SIDEEYE_MAX_REGIONS);
    if ((plan->map.columns || plan->map.rows) &&
        !(is_grid_side(plan->map.columns) && is_grid_side(plan->map.rows)))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a map's sides must be from 1 to %d",
                         SIDEEYE_MAX_GRID_SIDE);
    SideeyeStatus status = SIDEEYE_OK;
    for (int i = 0; i < plan->region_count && !status; i++)
        status = region_check(plan->picture, plan->regions[i], error);
    return status;
}

SideeyeStatus sideeye_survey_open(const SideeyeSurveyPlan *plan, SideeyeSurvey **survey,
                                  SideeyeError *error) {
    *survey = NULL;
    SideeyeStatus status = check_plan(plan, error);
    if (status)
        return status;
    *survey = calloc(1, sizeof **survey + (size_t)plan->region_count * sizeof(Record));
    if (!*survey)
        return error_out_of_memory(error);
    (*survey)->plan = *plan;
    (*survey)->cells = plan->region_count ? plan->map.columns * plan->map.rows : 0;
    for (int i = 0; i < plan->region_count; i++)
        (*survey)->records[i].box = plan->regions[i];
    return SIDEEYE_OK;
}

void sideeye_survey_close(SideeyeSurvey **survey) {
    free(*survey);
    *survey = NULL;
}

int sideeye_survey_next(const SideeyeSurvey *survey, SideeyeView *view) {
    const SideeyeSurveyPlan *plan = &survey->plan;
    int left = plan->seeds + survey->cells - survey->added;
    if (!view || !left)
        return left;
    *view = plan->view;
    // The map's cells take the seeds in turn, so that no one seed decides it.
    view->seed += (uint64_t)(survey->added % plan->seeds);
    if (survey->added >= plan->seeds)
        sideeye_fixate_cell(plan->map, survey->added - plan->seeds, plan->picture, view);
    return left;
}

SideeyeStatus sideeye_survey_add(SideeyeSurvey *survey, const SideeyeImage *glance, SideeyeError *error) {
    SideeyeView view;
    if (!sideeye_survey_next(survey, &view))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the survey needs no more views");
    const SideeyeSurveyPlan *plan = &survey->plan;
    for (Record *record = survey->records; record < survey->records + plan->region_count; record++) {
        SideeyeSurvival survival;
        SideeyeStatus status =
            sideeye_measure_region(plan->picture, glance, &view, record->box, &survival, error);
        if (status)
            return status;
        if (survey->added >= plan->seeds) {
            record->map[survey->added - plan->seeds] = survival.shape;
        } else {
            record->shape[survey->added] = survival.shape;
            record->colour[survey->added] = survival.colour;
            record->contrast = survival.contrast;
        }
    }
    survey->added++;
    return SIDEEYE_OK;
}

static SideeyeSpread spread_of(const double *values, int count) {
    SideeyeSpread spread = {0, values[0], values[0]};
    for (int i = 0; i < count; i++)
        spread = (SideeyeSpread){spread.mean + values[i], fmin(spread.low, values[i]),
                                 fmax(spread.high, values[i])};
    spread.mean /= count;
    return spread;
}

SideeyeFindings sideeye_survey_findings(const SideeyeSurvey *survey, int region) {
    SideeyeFindings findings = {{NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN, NULL, NAN};
    if (region < 0 || region >= survey->plan.region_count || survey->added < survey->plan.seeds)
        return findings;
    const Record *record = &survey->records[region];
    findings.shape = spread_of(record->shape, survey->plan.seeds);
    findings.colour = spread_of(record->colour, survey->plan.seeds);
    findings.contrast = record->contrast;
    if (!survey->cells || sideeye_survey_next(survey, NULL) || isnan(findings.shape.mean))
        return findings;
    int kept = 0;
    for (int cell = 0; cell < survey->cells; cell++)
        kept += record->map[cell] >= SIDEEYE_KEPT_SHAPE;
    findings.map = record->map;
    findings.kept_share = (double)kept / survey->cells;
    return findings;
}
