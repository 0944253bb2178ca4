/* Says what a run assumed: each different line once, and only a few of them. */
#ifndef SIDEEYE_CLI_SHOW_ASSUMPTIONS_H
#define SIDEEYE_CLI_SHOW_ASSUMPTIONS_H

#include "tool/scene.h"

enum { MAX_ASSUMPTIONS = 8 };

/* Starts as all zeros. */
typedef struct {
    char said[MAX_ASSUMPTIONS][SCENE_DESCRIPTION_BYTES];
    int count;
    bool has_overflowed;
} Assumptions;

/* `name`, which may be NULL, starts the line. */
void assumptions_report(Assumptions *assumptions, const Scene *scene, const char *name);

#endif
