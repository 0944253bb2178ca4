/* File systems on which names that differ only in case are one name, such as exFAT and Windows shares. */
#ifndef SIDEEYE_CLI_BATCH_LETTER_CASE_H
#define SIDEEYE_CLI_BATCH_LETTER_CASE_H

#include <locale.h>
#include <stdbool.h>

/* Unicode's rules, or only ASCII's on a system without the locale C.UTF-8. */
locale_t case_rules_open(void);
void case_rules_close(locale_t rules);

/* With every letter in one case. Bytes that are not UTF-8 are kept. The caller frees the text. */
char *case_fold(locale_t rules, const char *text);

/* Tries it with an empty hidden file, in the nearest folder that exists, and removes that again. */
bool folder_ignores_case(const char *folder);

#endif
