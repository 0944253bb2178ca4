#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void blank_control_letters(char *message) {
    for (; *message; message++)
        if ((unsigned char)*message < ' ')
            *message = ' ';
}

SideeyeStatus error_set_v(SideeyeError *error, SideeyeStatus status, const char *format, va_list arguments) {
    if (!error)
        return status;
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    blank_control_letters(error->message);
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
    return error_set(error, SIDEEYE_ERROR_FILE, "%s%s%s", name ? name : "", name ? ": " : "", cause);
}

SideeyeStatus error_out_of_memory(SideeyeError *error) {
    return error_set(error, SIDEEYE_ERROR_MEMORY, "out of memory");
}
