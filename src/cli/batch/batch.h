/* Carries out a plan, with reading, computing and writing overlapped. */
#ifndef SIDEEYE_CLI_BATCH_BATCH_H
#define SIDEEYE_CLI_BATCH_BATCH_H

#include "cli/files/plan.h"
#include "cli/render/recipe.h"

typedef struct {
    DeviceChoice devices;
    bool remakes_all; /* even the outputs that are up to date */
} BatchOptions;

/* A bad file is reported and the rest go on; a failure of the model or of every device stops them all. */
Exit batch_run(const Plan *plan, const Recipe *recipe, const BatchOptions *options);

#endif
