/* Carries out a plan, with reading, computing and writing overlapped. */
#ifndef SIDEEYE_CLI_BATCH_H
#define SIDEEYE_CLI_BATCH_H

#include "cli/plan.h"
#include "cli/recipe.h"

/* A bad file is reported and the rest go on; a failure of the device or the model stops them all. */
Exit batch_run(const Plan *plan, const Recipe *recipe);

#endif
