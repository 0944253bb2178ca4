#include "video/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

SideeyeStatus failure(SideeyeError *error, SideeyeStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = status;
}

SideeyeStatus system_failure(SideeyeError *error) {
    strerror_r(errno, error->message, sizeof error->message);
    return error->status = SIDEEYE_ERROR_FILE;
}
