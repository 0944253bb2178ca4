/* Files that the build puts inside the library: see cmake/embed.cmake. */
#ifndef SIDEEYE_BASE_EMBEDDED_H
#define SIDEEYE_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* from the repository's root */
    const char *data; /* followed by a zero byte */
    size_t size;
} EmbeddedFile;

/* Each ends with a NULL path. */
extern const EmbeddedFile embedded_kernels[], embedded_weights[];

#endif
