#include "tool/memory.h"

#include "tool/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *or_exit(void *memory) {
    if (!memory)
        _Exit((int)report_exit(EXIT_FAILED, "out of memory"));
    return memory;
}

void *allocate_zeroed(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size));
}

void *make_room(void *items, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0; // capacities are powers of two
    return is_full ? or_exit(realloc(items, (count ? 2 * count : 1) * size)) : items;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate_zeroed(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
