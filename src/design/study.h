/* Designs or logos, surveyed side by side. The caller renders the views that it asks for, one at a time. */
#ifndef SIDEEYE_DESIGN_STUDY_H
#define SIDEEYE_DESIGN_STUDY_H

#include "design/models.h"
#include "design/page.h"
#include "design/request.h"

/* A picture as it was read. It must outlive the study. */
typedef struct {
    const char *name;
    Scene scene;
} Source;

typedef struct {
    char letter;
    const char *name;
    Scene scene;
    bool owns_pixels;
    char region_names[SIDEEYE_MAX_REGIONS][MAX_REGION_NAME_BYTES + 1];
    SideeyeRegion regions[SIDEEYE_MAX_REGIONS];
    int region_count;
    SideeyeSurvey *survey;
    int views_done;
    json_t *picture, *glances; /* data URLs, for a page */
} Design;

typedef struct Study Study;

/* Fills `designs` and `count`, and sets `kind`. */
typedef SideeyeStatus Arrange(Study *study, const Source *sources, int count, SideeyeError *error);

/* The caller sets the first four fields, and zeros the rest. */
struct Study {
    const Request *request;
    const char *model_name;
    bool is_slow;
    size_t page_room; /* the bytes that pictures may take; zero for figures alone */
    const char *kind;
    Design *designs;
    int count;
    SideeyeGrid map;
    int views_done, views;
};

/* A design for each source, with the request's fixations and regions. */
Arrange arrange_designs;

/* A design for each logo at each eccentricity, with one region that is named after the eccentricity. */
Arrange arrange_logos;

/* The caller closes the study even after a failure. */
SideeyeStatus study_open(Study *study, Arrange *arrange, const Source *sources, int count,
                         SideeyeError *error);
void study_close(Study *study);

/* The picture and view to render next, or NULL at the end. Every design's seeds come before any map. */
const SideeyeImage *study_next(const Study *study, SideeyeView *view);
SideeyeStatus study_add(Study *study, const SideeyeImage *glance, SideeyeError *error);

#endif
