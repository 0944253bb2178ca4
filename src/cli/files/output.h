/* Writing a subcommand's results. Failures are reported. A NULL path is standard output. */
#ifndef SIDEEYE_CLI_FILES_OUTPUT_H
#define SIDEEYE_CLI_FILES_OUTPUT_H

#include "tool/report.h"

#include <stdio.h>

/* Between output_begin and output_end a signal waits, so that it leaves no partial file. It does not wait for
 * a pipe, which has none and may block for ever. */
typedef struct {
    bool holds;
} OutputGuard;

/* False, with nothing to end, if the program is already ending. */
bool output_begin(const char *path, OutputGuard *guard);
void output_end(OutputGuard guard);

Exit output_write(const char *path, const char *data, size_t size);

/* A report that is gathered in memory: print to `stream`, then call draft_publish. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Draft;

void draft_open(Draft *draft);

/* Closes the draft. `is_whole` is false if the printer ran out of memory. */
Exit draft_publish(Draft *draft, bool is_whole, const char *path);

#endif
