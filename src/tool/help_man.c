/* The manual page, in roff. */
#include "tool/help.h"

#include <string.h>

/* So that a line cannot start a request, and a command can be copied from the page. */
static void print_roff(const char *text, size_t length) {
    static const char *const ESCAPES[] = {['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga"};
    fputs("\\&", stdout);
    for (const unsigned char *letter = (const unsigned char *)text; length--; letter++)
        if (*letter <= '`' && ESCAPES[*letter])
            fputs(ESCAPES[*letter], stdout);
        else
            putchar(*letter);
}

static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_roff(text, strlen(text));
    fputs(after, stdout);
}

static void begin(const Command *const *commands) {
    printf(".TH SIDEEYE-CL 1 \"\" \"" PROGRAM " %s\"\n.nh\n.ad l\n", sideeye_version());
    print_between(".SH NAME\n", PROGRAM " - show what a person takes in of a picture at one glance", "\n");
    print_between(".SH SYNOPSIS\n.B ", PROGRAM, "\nCOMMAND [ARGUMENTS]\n");
    puts(".SH DESCRIPTION\n"
         "Given a picture and a fixation, it simulates peripheral vision on an OpenCL device.\n"
         "No model has been tested on people: a glance is one plausible percept.");
    for (; *commands; commands++) {
        printf(".TP 10\n.B %s\n", (*commands)->name);
        print_between("", (*commands)->summary, ".\n");
    }
    puts(".SH COMMANDS");
}

static void begin_command(const Command *command) {
    print_between(".SS ", PROGRAM, " ");
    printf("%s", command->name);
    print_between(" ", command->synopsis, "\n");
    print_between("", command->summary, ".\n");
}

static void print_option(const Option *option) {
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c, ", option->letter);
    print_between("\\-\\-", option->name, "\\fR");
    if (option->value_name)
        print_between(" \\fI", option->value_name, "\\fR");
    print_between("\n", option->help, "");
    help_end_option(option);
}

/* A blank line parts paragraphs, and an indented one is an example. */
static void end_command(const Command *command) {
    puts(".PP");
    for (const char *line = command->details; *line;) {
        size_t length = strcspn(line, "\n");
        if (*line == ' ')
            puts(".br");
        if (length)
            print_roff(line, length);
        puts(length ? "" : ".PP");
        line += length + (line[length] == '\n');
    }
}

static void end(void) {
    puts(".SH EXIT STATUS\n"
         "0 when done, 1 after any failure, and 2 for wrong usage.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B XDG_CACHE_HOME\nCompiled kernels and tunings are kept under it, or else under "
         "\\(ti/.cache.\n"
         ".TP\n.B OCL_ICD_VENDORS\nTells the OpenCL loader which drivers to use.\n"
         ".SH SEE ALSO\n"
         "The full manual is in share/doc/" PROGRAM ", under the prefix of the installation.");
}

const HelpForm man_help = {"--help=man", begin, end, begin_command, print_option, end_command};
