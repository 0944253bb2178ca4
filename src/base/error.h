#ifndef SIDEEYE_BASE_ERROR_H
#define SIDEEYE_BASE_ERROR_H

#include "sideeye.h"

#include <stdarg.h>

/* Describes a failure in `error`, which may be NULL, and returns `status`. */
__attribute__((format(printf, 3, 4))) SideeyeStatus error_set(SideeyeError *error, SideeyeStatus status,
                                                              const char *format, ...);
__attribute__((format(printf, 3, 0))) SideeyeStatus error_set_v(SideeyeError *error, SideeyeStatus status,
                                                                const char *format, va_list arguments);

/* "NAME: what errno says", or the cause alone for a NULL name. */
SideeyeStatus error_from_errno(SideeyeError *error, const char *name);
SideeyeStatus error_out_of_memory(SideeyeError *error);

/* File names and compiler logs may hold line breaks or terminal escapes. */
void blank_control_letters(char *message);

#endif
