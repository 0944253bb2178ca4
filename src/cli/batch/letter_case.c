#include "cli/batch/letter_case.h"

#include "tool/memory.h"
#include "tool/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

locale_t case_rules_open(void) {
    return newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

void case_rules_close(locale_t rules) {
    if (rules)
        freelocale(rules);
}

char *case_fold(locale_t rules, const char *text) {
    locale_t usual = uselocale(rules);
    const char *end = text + strlen(text);
    char *folded = allocate_zeroed(2 * (size_t)(end - text) + MB_LEN_MAX, 1); // a capital may be longer
    for (char *next = folded; text < end;) {
        wchar_t letter = 0;
        int length = (int)mbrtowc(&letter, text, (size_t)(end - text), &(mbstate_t){0});
        if (length > 0) {
            next += wcrtomb(next, (wchar_t)towupper((wint_t)letter), &(mbstate_t){0});
            text += length;
        } else {
            *next++ = *text++;
        }
    }
    uselocale(usual);
    return folded;
}

static bool probe(const char *folder) {
    char *path = path_join(folder, ".sideeye-case-XXXXXX");
    int file = mkstemp(path);
    bool ignores = false;
    if (file >= 0) {
        close(file);
        char *twin = text_format("%s", path);
        twin[path_name(path) - path + 1] = 'S';
        ignores = access(twin, F_OK) == 0;
        free(twin);
        unlink(path);
    }
    free(path);
    return ignores;
}

bool folder_ignores_case(const char *folder) {
    if (path_is_folder(folder) || strcmp(folder, ".") == 0)
        return probe(folder);
    char *parent = path_parent(folder);
    bool ignores = folder_ignores_case(parent);
    free(parent);
    return ignores;
}
