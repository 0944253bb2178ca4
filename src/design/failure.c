#include "design/failure.h"

#include <stdarg.h>
#include <stdio.h>

SideeyeStatus fail(SideeyeError *error, SideeyeStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = status;
}

SideeyeStatus fail_for_memory(SideeyeError *error) {
    return fail(error, SIDEEYE_ERROR_MEMORY, "out of memory");
}
