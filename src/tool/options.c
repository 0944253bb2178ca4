#include "tool/options.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 31 };

Exit usage_error(const Command *command, const char *format, ...) {
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return report_exit(EXIT_USAGE, "%s (see " PROGRAM " %s --help)", problem, command->name);
}

static void print_option(const Option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    printf("%*s %s", column < HELP_COLUMN ? HELP_COLUMN - column : 0, "", option->help);
    if (option->type && option->type->print)
        option->type->print(option);
    putchar('\n');
}

static void print_help(const Command *command, const Option *const *tables) {
    printf("%s.\n\nUsage: " PROGRAM " %s %s\n\nOptions:\n", command->summary, command->name,
           command->synopsis);
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            print_option(option);
    print_option(&(Option){.name = "help", .help = "print this help", .letter = 'h'});
    printf("\n%s", command->details);
}

static bool asks_for_help(char **arguments) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)
            return true;
    return false;
}

static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1];
}

/* Only whole names count, so that a new option never changes what an old command means. */
static bool is_spelling_of(const Option *option, const char *spelling, size_t length) {
    if (spelling[1] != '-')
        return length == 2 && spelling[1] == option->letter;
    return strlen(option->name) == length - 2 && strncmp(option->name, spelling + 2, length - 2) == 0;
}

static const Option *find_option(const Option *const *tables, const char *spelling, size_t length) {
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            if (is_spelling_of(option, spelling, length))
                return option;
    return NULL;
}

static Exit refuse_value(const Command *command, const Option *option, const char *value) {
    char range[64] = "";
    if (option->low < option->high)
        snprintf(range, sizeof range, " from %.10g to %.10g", option->low, option->high);
    return usage_error(command, "--%s '%s': expected %s%s", option->name, value,
                       option->type->expected ? option->type->expected : option->value_name, range);
}

/* Parses the option at `*cursor`, and leaves the cursor on the last argument that it used. */
static Exit parse_option(const Command *command, const Option *const *tables, char ***cursor) {
    const char *spelling = **cursor;
    size_t length = strcspn(spelling, "=");
    const Option *option = find_option(tables, spelling, length);
    if (!option)
        return usage_error(command, "unknown option %.*s", (int)length, spelling);
    const char *value = spelling[length] ? spelling + length + 1 : NULL;
    if (value && !option->value_name)
        return usage_error(command, "--%s takes no value", option->name);
    if (!value && option->value_name) {
        value = *++*cursor;
        if (!value || strncmp(value, "--", 2) == 0)
            return usage_error(command, "--%s needs a value: %s", option->name, option->value_name);
    }
    return option->type->parse(option, value) ? EXIT_DONE : refuse_value(command, option, value);
}

static Exit parse_all(const Command *command, const Option *const *tables, char **arguments,
                      Operands *operands) {
    bool options_ended = false;
    for (char **cursor = arguments; *cursor; cursor++) {
        if (options_ended || !is_option(*cursor))
            operands->items[operands->count++] = *cursor;
        else if (strcmp(*cursor, "--") == 0)
            options_ended = true;
        else if (parse_option(command, tables, &cursor))
            return EXIT_USAGE;
    }
    if (operands->count < command->min_operands)
        return usage_error(command, "%s needs %s", command->name, command->synopsis);
    if (operands->count > command->max_operands)
        return usage_error(command, "unexpected argument '%s'", operands->items[command->max_operands]);
    return EXIT_DONE;
}

bool options_parse(const Command *command, const Option *const *tables, char **arguments,
                   Operands *operands) {
    *operands = (Operands){.items = arguments};
    if (asks_for_help(arguments)) {
        print_help(command, tables);
        return false;
    }
    operands->status = parse_all(command, tables, arguments, operands);
    return operands->status == EXIT_DONE;
}
