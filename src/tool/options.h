/* One table describes a subcommand's options, for parsing and for --help alike. */
#ifndef SIDEEYE_TOOL_OPTIONS_H
#define SIDEEYE_TOOL_OPTIONS_H

#include "tool/report.h"

typedef struct Option Option;

typedef struct {
    bool (*parse)(const Option *option, const char *text); /* stores into the option's target */
    void (*print)(const Option *option);                   /* the default, for --help; may be NULL */
    const char *expected;                                  /* completes "expected ..." */
} ValueType;

struct Option {
    const char *name;       /* after "--" */
    const char *value_name; /* NULL for a flag; for a choice, the words with '|' between them */
    const ValueType *type;
    void *target; /* holds the default until the option is given */
    const char *help;
    double low, high; /* inclusive bounds of a number; both zero where the type has none */
    char letter;      /* after "-", or zero */
};

typedef struct {
    const char *name;
    const char *summary;
    const char *synopsis; /* follows the name */
    const char *details;  /* paragraphs after the options, such as examples */
    int min_operands, max_operands;
    /* `arguments` ends with NULL, and starts after the name. */
    Exit (*run)(char **arguments);
} Command;

typedef struct {
    char **items; /* what is not an option, in order */
    int count;
    Exit status; /* how to exit when options_parse returns false */
} Operands;

/* Takes `--name value`, `--name=value` and `-n value`, anywhere before `--`. `tables` ends with NULL, and
 * each table with an empty entry. Returns false after printing the help or a complaint. Reorders `arguments`.
 */
bool options_parse(const Command *command, const Option *const *tables, char **arguments, Operands *operands);

typedef struct {
    const char *text;
    size_t length;
} Word;

/* Steps through the parts of the option's value_name, from a zeroed word. False after the last. */
bool option_next_word(const Option *option, Word *word);

typedef struct {
    char text[512];
} Expectation;

/* "expected ...", for a value that the option refused, or for NULL if none was given. */
Expectation option_expectation(const Option *option, const char *given);

/* Reports wrong usage, pointing to the subcommand's help. */
__attribute__((format(printf, 2, 3))) Exit usage_error(const Command *command, const char *format, ...);

#endif
