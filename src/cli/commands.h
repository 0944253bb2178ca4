/* The subcommands, each in the file of its name. */
#ifndef SIDEEYE_CLI_COMMANDS_H
#define SIDEEYE_CLI_COMMANDS_H

#include "cli/options.h"

extern const Command foveate_command, devices_command, train_command, eval_command, bench_command,
    selftest_command, tune_command;
extern const Command serve_command __attribute__((weak)), grid_command __attribute__((weak)),
    compare_command __attribute__((weak)), logos_command __attribute__((weak)),
    video_command __attribute__((weak));

#endif
