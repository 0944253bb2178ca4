/* The command's own small allocations. Running out ends it. */
#ifndef SIDEEYE_TOOL_MEMORY_H
#define SIDEEYE_TOOL_MEMORY_H

#include <stddef.h>

/* Returns `memory`, unless it is NULL. */
void *or_exit(void *memory);

void *allocate_zeroed(size_t count, size_t size);

/* Returns `items`, an array of `count` that only ever grew this way, with room for one more. */
void *make_room(void *items, size_t count, size_t size);

/* The caller frees the text. */
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);

#endif
