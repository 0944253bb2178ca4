#include "tool/options.h"
#include "base/nearest.h"
#include "tool/help.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Exit usage_error(const Command *command, const char *format, ...) {
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return report_exit(EXIT_USAGE, "%s (see " PROGRAM " %s --help)", problem, command->name);
}

bool option_next_word(const Option *option, Word *word) {
    const char *start = word->text ? word->text + word->length : option->value_name;
    if (!start || !*start)
        return false;
    start += *start == '|';
    *word = (Word){start, strcspn(start, "|")};
    return true;
}

Expectation option_expectation(const Option *option, const char *given) {
    char range[64] = "";
    if (option->low < option->high)
        snprintf(range, sizeof range, " from %.10g to %.10g", option->low, option->high);
    const char *expected = option->type->expected;
    Nearest nearest = nearest_to(given, given ? strlen(given) : 0, "");
    for (Word word = {0}; !expected && option_next_word(option, &word);)
        nearest_consider(&nearest, word.text, word.length);
    Expectation expectation;
    snprintf(expectation.text, sizeof expectation.text, "expected %s%s%s",
             expected ? expected : option->value_name, range, nearest.hint);
    return expectation;
}

static const HelpForm *form_asked_for(char **arguments) {
    const HelpForm *form = NULL;
    for (; !form && *arguments && strcmp(*arguments, "--") != 0; arguments++)
        form = help_form(*arguments);
    return form;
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
    return usage_error(command, "--%s '%s': %s", option->name, value, option_expectation(option, value).text);
}

static Exit refuse_option(const Command *command, const Option *const *tables, const char *spelling,
                          size_t length) {
    size_t dashes = strspn(spelling, "-");
    Nearest nearest = nearest_to(spelling + dashes, length - dashes, "--");
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            nearest_consider(&nearest, option->name, strlen(option->name));
    nearest_consider(&nearest, help_option->name, strlen(help_option->name));
    return usage_error(command, "unknown option %.*s%s", (int)length, spelling, nearest.hint);
}

/* Parses the option at `*cursor`, and leaves the cursor on the last argument that it used. */
static Exit parse_option(const Command *command, const Option *const *tables, char ***cursor) {
    const char *spelling = **cursor;
    size_t length = strcspn(spelling, "=");
    const Option *option = find_option(tables, spelling, length);
    if (!option)
        return refuse_option(command, tables, spelling, length);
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
    const HelpForm *form = form_asked_for(arguments);
    if (form) {
        help_print_command(form, command, tables);
        return false;
    }
    operands->status = parse_all(command, tables, arguments, operands);
    return operands->status == EXIT_DONE;
}
