#ifndef SIDEEYE_VIDEO_FAILURE_H
#define SIDEEYE_VIDEO_FAILURE_H

#include "sideeye.h"

/* Describes a failure in `error`, without the name of the file, and returns `status`. */
__attribute__((format(printf, 3, 4))) SideeyeStatus failure(SideeyeError *error, SideeyeStatus status,
                                                            const char *format, ...);

/* What errno says. */
SideeyeStatus system_failure(SideeyeError *error);

#endif
