/* A command line, against the subcommands' own tables. */
#include "base/numbers.h"
#include "cli/commands.h"
#include "support.h"

#include <string.h>

static const Command *const COMMANDS[] = {
    &foveate_command, &serve_command, &grid_command, &compare_command, &logos_command,    &video_command,
    &devices_command, &train_command, &eval_command, &bench_command,   &selftest_command, &tune_command};

// NOLINTBEGIN: the linker's --wrap chose these names
__typeof__(options_parse) __real_options_parse, __wrap_options_parse;

/* Ends each subcommand once its options are parsed, before it can do anything. */
bool __wrap_options_parse(const Command *command, const Option *const *tables, char **arguments,
                          Operands *operands) {
    if (__real_options_parse(command, tables, arguments, operands))
        REQUIRE(operands->count >= command->min_operands && operands->count <= command->max_operands);
    return false;
}
// NOLINTEND

void fuzz(Bytes input) {
    char *words[MAX_WORDS + 1];
    take_words(&input, words);
    for (int i = 0; *words && i < COUNT_OF(COMMANDS); i++)
        if (strcmp(*words, COMMANDS[i]->name) == 0)
            REQUIRE(COMMANDS[i]->run(words + 1) != EXIT_FAILED);
}
