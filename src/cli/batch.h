/* Carries out a plan, with reading, computing and writing overlapped. */
#ifndef SIDEEYE_CLI_BATCH_H
#define SIDEEYE_CLI_BATCH_H

#include "cli/plan.h"
#include "cli/values.h"

/* What is done to every picture. */
typedef struct {
    SideeyeSettings settings;
    const char *model;
    Position at;
    SideeyeView view;           /* its fixation is set from `at` for each picture */
    SideeyeSynthesis synthesis; /* for ttm */
} Recipe;

bool recipe_synthesises(const Recipe *recipe);
SideeyeView recipe_view(const Recipe *recipe, const SideeyeImage *picture);

/* A bad file is reported and the rest go on; a failure of the device or the model stops them all. */
Exit batch_run(const Plan *plan, const Recipe *recipe);

#endif
