/* The partial files that a killed run left among a plan's outputs. */
#ifndef SIDEEYE_CLI_BATCH_LEFTOVERS_H
#define SIDEEYE_CLI_BATCH_LEFTOVERS_H

#include "cli/files/plan.h"

typedef struct {
    char **paths;
    size_t count;
} Leftovers;

/* Call it before this run writes anything. */
Leftovers leftovers_find(const Plan *plan);

/* If any were found, waits a second and removes those that are still there. Frees the list. */
void leftovers_remove(Leftovers *leftovers);

#endif
