/* Renders one picture from every fixation of a grid. */
#ifndef SIDEEYE_CLI_DESIGN_SWEEP_H
#define SIDEEYE_CLI_DESIGN_SWEEP_H

#include "cli/render/recipe.h"
#include "sideeye.h"

typedef struct {
    int cell;
    SideeyeView view;
    SideeyeImage glance;
    char *record; /* for SideeyeMetadata */
} SweptView;

/* Called for each view in order, on another thread, while the next is rendered. */
typedef SideeyeStatus KeepView(void *user, const SweptView *view, SideeyeError *error);

SideeyeStatus sweep(const Recipe *recipe, SideeyeModel *model, const Scene *scene, SideeyeGrid grid,
                    KeepView *keep, void *user, SideeyeError *error);

#endif
