/* Finds the name that a mistyped one was meant to be. */
#ifndef SIDEEYE_BASE_NEAREST_H
#define SIDEEYE_BASE_NEAREST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    size_t typed_length;
    const char *prefix; /* such as "--", for the hint alone */
    int distance;
    char hint[96]; /* "; did you mean NAME?" for the end of a message, or empty if nothing is near */
} Nearest;

Nearest nearest_to(const char *typed, size_t length, const char *prefix);

/* Of names that are equally near, the first wins. */
void nearest_consider(Nearest *nearest, const char *name, size_t length);

#endif
