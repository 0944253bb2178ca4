#include "design/study.h"

#include "base/error.h"

#include <stdlib.h>

enum { SHOWN_SEEDS = 8 };

static const SideeyeGrid PAPER_GRID = {12, 12};

static SideeyeGrid map_of(const Study *study) {
    Size given = study->request->map;
    if (given.width != MAP_NOT_GIVEN)
        return (SideeyeGrid){given.width, given.height};
    return study->page_room && !study->is_slow ? PAPER_GRID : (SideeyeGrid){0};
}

static SideeyeStatus open_design(Study *study, Design *design, SideeyeError *error) {
    const SideeyeSurveyPlan plan = {&design->scene.image, design->scene.view,    design->regions,
                                    design->region_count, study->request->seeds, study->map};
    if (sideeye_survey_open(&plan, &design->survey, error))
        return error->status;
    study->views += sideeye_survey_next(design->survey, NULL);
    if (!study->page_room)
        return SIDEEYE_OK;
    design->glances = json_array();
    return page_picture(&design->scene.image, &study->page_room, &design->picture, error);
}

SideeyeStatus study_open(Study *study, Arrange *arrange, const Source *sources, int count,
                         SideeyeError *error) {
    study->map = map_of(study);
    if (arrange(study, sources, count, error))
        return error->status;
    for (Design *design = study->designs; design < study->designs + study->count; design++) {
        SideeyeError cause;
        if (open_design(study, design, &cause))
            return error_set(error, cause.status, "%c (%s): %s", design->letter, design->name, cause.message);
    }
    return SIDEEYE_OK;
}

void study_close(Study *study) {
    for (int i = 0; i < study->count; i++) {
        Design *design = &study->designs[i];
        sideeye_survey_close(&design->survey);
        json_decref(design->picture);
        json_decref(design->glances);
        if (design->owns_pixels)
            sideeye_image_free(&design->scene.image);
    }
    free(study->designs);
    *study = (Study){0};
}

static Design *next_design(const Study *study) {
    int seeds = study->request->seeds;
    if (study->views_done < study->count * seeds)
        return &study->designs[study->views_done / seeds];
    for (int i = 0; i < study->count; i++)
        if (sideeye_survey_next(study->designs[i].survey, NULL))
            return &study->designs[i];
    return NULL;
}

const SideeyeImage *study_next(const Study *study, SideeyeView *view) {
    const Design *design = next_design(study);
    if (!design)
        return NULL;
    sideeye_survey_next(design->survey, view);
    return &design->scene.image;
}

SideeyeStatus study_add(Study *study, const SideeyeImage *glance, SideeyeError *error) {
    Design *design = next_design(study);
    bool is_shown =
        design->picture && design->views_done < SHOWN_SEEDS && design->views_done < study->request->seeds;
    json_t *url = NULL;
    if (sideeye_survey_add(design->survey, glance, error) ||
        (is_shown && page_picture(glance, &study->page_room, &url, error)))
        return error->status;
    design->views_done++;
    study->views_done++;
    return is_shown && json_array_append_new(design->glances, url) ? error_out_of_memory(error) : SIDEEYE_OK;
}
