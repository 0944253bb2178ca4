#include "tool/report.h"
#include "base/error.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static const char ERASE_LINE[] = "\r\033[K";

/* Guarded by the lock of stderr. */
static bool status_is_showing;

__attribute__((format(printf, 2, 0))) static void print_line(bool in_place, const char *format,
                                                             va_list arguments) {
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    blank_control_letters(line);
    flockfile(stderr);
    fprintf(stderr, in_place ? "%s%s" : "%s" PROGRAM ": %s\n", status_is_showing ? ERASE_LINE : "", line);
    status_is_showing = in_place;
    funlockfile(stderr);
}

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(false, format, arguments);
    va_end(arguments);
}

Exit report_exit(Exit status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(false, format, arguments);
    va_end(arguments);
    return status;
}

void report_status(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(isatty(STDERR_FILENO), format, arguments);
    va_end(arguments);
}

Exit report_errno(const char *name) {
    SideeyeError cause;
    error_from_errno(&cause, NULL);
    return report_exit(EXIT_FAILED, "%s: %s", name, cause.message);
}

Exit report_error(const SideeyeError *error) {
    return report_exit(error->status == SIDEEYE_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED, "%s",
                       error->message);
}
