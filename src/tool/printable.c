#include "tool/printable.h"

#include "tool/memory.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CHARACTER_BYTES = 4, ESCAPE_BYTES = sizeof "\\xff" - 1, DELETE = 0x7f };

static bool is_utf8(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    bool is_valid = string;
    json_decref(string);
    return is_valid;
}

/* Of the first character, or zero if its first byte must be escaped. XML has no U+FFFE or U+FFFF. */
static size_t printable_bytes(const char *text) {
    if ((unsigned char)*text < ' ' || *text == DELETE || *text == '\\' ||
        strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0)
        return 0;
    for (size_t length = 1; length <= strnlen(text, MAX_CHARACTER_BYTES); length++)
        if (is_utf8(text, length))
            return length;
    return 0;
}

char *printable(const char *name) {
    char *text = allocate_zeroed(ESCAPE_BYTES * strlen(name) + 1, 1);
    for (char *end = text; *name; end += strlen(end)) {
        size_t length = printable_bytes(name);
        if (length)
            memcpy(end, name, length);
        else
            snprintf(end, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)*name);
        name += length ? length : 1;
    }
    return text;
}
