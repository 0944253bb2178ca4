/* The subcommands, each in the file of its name. */
#ifndef SIDEEYE_CLI_COMMANDS_H
#define SIDEEYE_CLI_COMMANDS_H

#include "tool/options.h"

extern const Command foveate_command, serve_command, grid_command, compare_command, logos_command,
    video_command, devices_command, train_command, eval_command, bench_command, selftest_command,
    tune_command;

#endif
