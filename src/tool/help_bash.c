/* Completion for bash. A value's name says what it may be: its parts in lower case are words to offer. */
#include "tool/help.h"

#include <string.h>

static void begin(const Command *const *commands) {
    fputs("# Completion for bash, printed by: " PROGRAM " --help=bash\n"
          "_sideeye_cl() {\n"
          "    local typed=$2 before=$3 options='' words='' files=yes\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    [[ $typed == = ]] && typed=\n"
          "    local command=${COMP_WORDS[1]}\n"
          "    ((COMP_CWORD == 1)) && command=help\n"
          "    case $command in\n"
          "    help | --help | -h)\n"
          "        files='' options='--help --version' words='",
          stdout);
    for (; *commands; commands++)
        printf("%s ", (*commands)->name);
    puts("help'\n        ;;");
}

static void begin_command(const Command *command) {
    printf("    %s)\n", command->name);
    if (!command->max_operands)
        puts("        files=''");
}

static bool is_literal(Word word) {
    return strspn(word.text, "abcdefghijklmnopqrstuvwxyz0123456789") == word.length;
}

static bool takes_paths(const Option *option) {
    static const char *const PATH_NAMES[] = {"DIR",  "FILE",   "FOLDER",  "OUT",
                                             "PAGE", "REPORT", "WEIGHTS", NULL};
    for (const char *const *name = PATH_NAMES; *name; name++)
        if (strstr(option->value_name, *name))
            return true;
    return false;
}

static void print_option(const Option *option) {
    printf("        options+=' --%s'\n", option->name);
    if (!option->value_name)
        return;
    printf("        case $before in --%s", option->name);
    if (option->letter)
        printf(" | -%c", option->letter);
    printf(") files='%s' words='", takes_paths(option) ? "yes" : "");
    for (Word word = {0}; option_next_word(option, &word);)
        if (is_literal(word))
            printf(" %.*s", (int)word.length, word.text);
    puts("' ;; esac");
}

static void end_command(const Command *command) {
    (void)command;
    puts("        ;;");
}

static void end(void) {
    puts("    esac\n"
         "    [[ $typed == -* ]] && files='' words=$options\n"
         "    mapfile -t COMPREPLY < <(\n"
         "        compgen -W \"$words\" -- \"$typed\"\n"
         "        [[ $files ]] && compgen -f -- \"$typed\"\n"
         "    )\n"
         "}\n"
         "complete -o filenames -F _sideeye_cl " PROGRAM);
}

const HelpForm bash_help = {"--help=bash", begin, end, begin_command, print_option, end_command};
