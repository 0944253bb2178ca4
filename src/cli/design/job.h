/* What grid, compare and logos do alike as subcommands. Failures are reported. */
#ifndef SIDEEYE_CLI_DESIGN_JOB_H
#define SIDEEYE_CLI_DESIGN_JOB_H

#include "cli/render/renderer.h"
#include "tool/options.h"

/* Refuses an output that cannot be written, or that is one of the inputs or the model's file. */
Exit check_output(const char *output, const Operands *inputs, const char *model);

/* Frees `text`, which is NULL if memory ran out. */
Exit write_output(const char *output, char *text);

/* On a terminal only. */
void show_views_done(int done, int total);

#endif
