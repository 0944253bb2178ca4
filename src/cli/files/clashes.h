/* Outputs that would destroy an input, or each other. */
#ifndef SIDEEYE_CLI_FILES_CLASHES_H
#define SIDEEYE_CLI_FILES_CLASHES_H

#include "cli/files/plan.h"

/* Reports the first clash. Files count as the same through links and other spellings too. `model` is an input
 * as well, if it names a file. */
Exit refuse_clashes(const Plan *plan, const char *model);

#endif
