/* A study's findings. docs/comparing.md has the layouts. */
#ifndef SIDEEYE_DESIGN_FINDINGS_H
#define SIDEEYE_DESIGN_FINDINGS_H

#include "design/study.h"

/* All that is known so far, with pictures if the study is for a page. NULL if memory ran out. */
json_t *findings_json(const Study *study);

/* A row for each region of each design, for the caller to free. NULL if memory ran out. */
char *findings_csv(json_t *findings);

#endif
