/* Messages and exit statuses. */
#ifndef SIDEEYE_TOOL_REPORT_H
#define SIDEEYE_TOOL_REPORT_H

#include "sideeye.h"

#define PROGRAM "sideeye-cl"

typedef enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } Exit;

/* Prints one line on standard error, from any thread. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* The same, returning `status`. */
__attribute__((format(printf, 2, 3))) Exit report_exit(Exit status, const char *format, ...);

/* "NAME: what errno says". */
Exit report_errno(const char *name);

/* A value that the library refuses came from the command line, so it counts as wrong usage. */
Exit report_error(const SideeyeError *error);

/* Shows a line of progress: in place on a terminal, until the next message or status replaces it. */
__attribute__((format(printf, 1, 2))) void report_status(const char *format, ...);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
