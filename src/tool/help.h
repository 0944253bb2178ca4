/* The help in each of its forms, all printed from the commands' own tables, on standard output. */
#ifndef SIDEEYE_TOOL_HELP_H
#define SIDEEYE_TOOL_HELP_H

#include "tool/options.h"

#include <stdio.h>

typedef struct {
    const char *argument; /* that asks for it */
    /* Around the commands' own parts, in a form that is one document; otherwise NULL. `commands` ends with
     * NULL. */
    void (*begin)(const Command *const *commands);
    void (*end)(void);
    void (*begin_command)(const Command *command);
    void (*print_option)(const Option *option);
    void (*end_command)(const Command *command);
} HelpForm;

extern const HelpForm text_help, man_help, bash_help;

/* A table of --help itself. */
extern const Option help_option[];

/* NULL unless the argument asks for help. */
const HelpForm *help_form(const char *argument);

void help_print_command(const HelpForm *form, const Command *command, const Option *const *tables);
Exit help_print_program(const HelpForm *form, const Command *const *commands);

/* What help_print_program prints as text. */
void help_print_overview(const Command *const *commands, FILE *stream);

/* Ends an option's line, with its default if it has one. */
void help_end_option(const Option *option);

#endif
