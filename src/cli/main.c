#include "base/numbers.h"
#include "cli/commands.h"
#include "cli/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {
    &foveate_command, &serve_command, &grid_command, &compare_command, &logos_command,    &video_command,
    &devices_command, &train_command, &eval_command, &bench_command,   &selftest_command, &tune_command};

static void print_overview(FILE *stream) {
    fputs("Usage: " PROGRAM " COMMAND [ARGUMENTS]\n"
          "       " PROGRAM " COMMAND --help\n"
          "       " PROGRAM " --version\n"
          "\n"
          "Commands:\n",
          stream);
    for (const Command *const *command = commands; command < commands + COUNT_OF(commands); command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n"
          "Examples:\n"
          "  " PROGRAM " foveate screenshot.png --at 300,200 -o glance.png\n",
          stream);
}

static Exit run_command(const char *name, char **arguments) {
    for (const Command *const *command = commands; command < commands + COUNT_OF(commands); command++)
        if (strcmp((*command)->name, name) == 0)
            return (*command)->run(arguments);
    return report_exit(EXIT_USAGE, "unknown command '%s' (see " PROGRAM " --help)", name);
}

static Exit dispatch(const char *first, char **rest) {
    bool wants_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (wants_help && *rest)
        return run_command(*rest, (char *[]){"--help", NULL});
    if (wants_help)
        print_overview(stdout);
    else if (strcmp(first, "--version") == 0)
        printf(PROGRAM " %s\n", sideeye_version());
    else
        return run_command(first, rest);
    return EXIT_DONE;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    interrupt_install();
    // Otherwise PoCL prints a count of the warnings in CLBlast's kernels.
    setenv("CLBLAST_BUILD_OPTIONS", "-w ", 0); // it appends its own options with no space
    Exit status = dispatch(arguments[1], arguments + 2);
    if (fflush(stdout) != 0)
        status = report_errno("standard output");
    return (int)status;
}
