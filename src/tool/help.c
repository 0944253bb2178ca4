#include "tool/help.h"

#include "base/numbers.h"

#include <string.h>

enum { HELP_COLUMN = 31 };

const Option help_option[] = {{.name = "help", .help = "print this help", .letter = 'h'}, {0}};

const HelpForm *help_form(const char *argument) {
    static const HelpForm *const FORMS[] = {&text_help, &man_help, &bash_help};
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        if (strcmp(argument, FORMS[i]->argument) == 0)
            return FORMS[i];
    return strcmp(argument, "-h") == 0 ? &text_help : NULL;
}

void help_print_command(const HelpForm *form, const Command *command, const Option *const *tables) {
    form->begin_command(command);
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            form->print_option(option);
    form->print_option(help_option);
    form->end_command(command);
}

Exit help_print_program(const HelpForm *form, const Command *const *commands) {
    if (!form->begin) {
        help_print_overview(commands, stdout);
        return EXIT_DONE;
    }
    Exit status = EXIT_DONE;
    form->begin(commands);
    for (; *commands && !status; commands++)
        status = (*commands)->run((char *[]){(char *)form->argument, NULL});
    form->end();
    return status;
}

void help_print_overview(const Command *const *commands, FILE *stream) {
    fputs("Usage: " PROGRAM " COMMAND [ARGUMENTS]\n"
          "       " PROGRAM " COMMAND --help\n"
          "       " PROGRAM " --version\n"
          "\n"
          "Commands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n"
          "Examples:\n"
          "  " PROGRAM " foveate screenshot.png --at 300,200 -o glance.png\n",
          stream);
}

void help_end_option(const Option *option) {
    if (option->type && option->type->print)
        option->type->print(option);
    putchar('\n');
}

static void begin_command(const Command *command) {
    printf("%s.\n\nUsage: " PROGRAM " %s %s\n\nOptions:\n", command->summary, command->name,
           command->synopsis);
}

static void print_option(const Option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    printf("%*s %s", column < HELP_COLUMN ? HELP_COLUMN - column : 0, "", option->help);
    help_end_option(option);
}

static void end_command(const Command *command) {
    printf("\n%s", command->details);
}

const HelpForm text_help = {"--help", NULL, NULL, begin_command, print_option, end_command};
