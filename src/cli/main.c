#include "base/nearest.h"
#include "cli/commands.h"
#include "cli/files/interrupt.h"
#include "tool/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {&foveate_command,
                                          &serve_command,
                                          &grid_command,
                                          &compare_command,
                                          &logos_command,
                                          &video_command,
                                          &devices_command,
                                          &train_command,
                                          &eval_command,
                                          &bench_command,
                                          &selftest_command,
                                          &tune_command,
                                          NULL};

static Exit run_command(const char *name, char **arguments) {
    const char *letters = name + strspn(name, "-");
    Nearest nearest = nearest_to(letters, strlen(letters), "");
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return (*command)->run(arguments);
        nearest_consider(&nearest, (*command)->name, strlen((*command)->name));
    }
    nearest.prefix = "--";
    nearest_consider(&nearest, "help", strlen("help"));
    nearest_consider(&nearest, "version", strlen("version"));
    return report_exit(EXIT_USAGE, "unknown command '%s'%s (see " PROGRAM " --help)", name, nearest.hint);
}

static Exit dispatch(const char *first, char **rest) {
    const HelpForm *form = strcmp(first, "help") == 0 ? &text_help : help_form(first);
    if (form)
        return *rest ? run_command(*rest, (char *[]){(char *)form->argument, NULL})
                     : help_print_program(form, commands);
    if (strcmp(first, "--version") != 0)
        return run_command(first, rest);
    printf(PROGRAM " %s\n", sideeye_version());
    return EXIT_DONE;
}

int main(int count, char **arguments) {
    if (count < 2) {
        help_print_overview(commands, stderr);
        return EXIT_USAGE;
    }
    interrupt_install();
    // Otherwise PoCL prints a count of the warnings in CLBlast's kernels.
    setenv("CLBLAST_BUILD_OPTIONS", "-w ", 0); // it appends its own options with no space
    Exit status = dispatch(arguments[1], arguments + 2);
    if (fflush(stdout) != 0)
        status = report_errno("standard output");
    else if (ferror(stdout) && !status)
        status = report_exit(EXIT_FAILED, "standard output: a write failed");
    return (int)status;
}
