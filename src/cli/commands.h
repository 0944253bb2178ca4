/* The subcommands, each in the file of its name. */
#ifndef SIDEEYE_CLI_COMMANDS_H
#define SIDEEYE_CLI_COMMANDS_H

#include "cli/options.h"

extern const Command foveate_command, devices_command, train_command, eval_command, bench_command,
    selftest_command, tune_command;

#endif
