#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

SideeyeStatus error_set_v(SideeyeError *error, SideeyeStatus status, const char *format, va_list arguments) {
    if (!error)
        return status;
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    // File names and compiler logs may hold line breaks or terminal escapes.
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return status;
}

SideeyeStatus error_set(SideeyeError *error, SideeyeStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_v(error, status, format, arguments);
    va_end(arguments);
    return status;
}

SideeyeStatus error_from_errno(SideeyeError *error, const char *name) {
    char cause[128] = "unknown error";
    strerror_r(errno, cause, sizeof cause);
    return error_set(error, SIDEEYE_ERROR_FILE, "%s: %s", name, cause);
}

SideeyeStatus error_out_of_memory(SideeyeError *error) {
    return error_set(error, SIDEEYE_ERROR_MEMORY, "out of memory");
}
