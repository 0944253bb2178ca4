#ifndef SIDEEYE_DESIGN_FAILURE_H
#define SIDEEYE_DESIGN_FAILURE_H

#include "sideeye.h"

/* Describes a failure as the library does, since it may end in a terminal or in a page. Returns `status`. */
__attribute__((format(printf, 3, 4))) SideeyeStatus fail(SideeyeError *error, SideeyeStatus status,
                                                         const char *format, ...);

SideeyeStatus fail_for_memory(SideeyeError *error);

#endif
