#include "base/nearest.h"

#include "base/numbers.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_LETTERS = 32, LETTERS_AN_EDIT = 3, MIN_ABBREVIATION = 3 };

static bool is_same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Letters added, dropped, changed or swapped with a neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int edits[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i && j)
                least = min_int(min_int(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !is_same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && is_same(a[i - 1], b[j - 2]) && is_same(a[i - 2], b[j - 1]))
                least = min_int(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[a_length][b_length];
}

Nearest nearest_to(const char *typed, size_t length, const char *prefix) {
    return (Nearest){.typed = typed, .typed_length = length, .prefix = prefix, .distance = INT_MAX};
}

void nearest_consider(Nearest *nearest, const char *name, size_t length) {
    if (nearest->typed_length > MAX_LETTERS || length > MAX_LETTERS)
        return;
    int typed = (int)nearest->typed_length;
    int whole = (int)length;
    int shorter = min_int(typed, whole);
    int distance = edit_distance(nearest->typed, typed, name, whole);
    bool is_abbreviation =
        shorter >= MIN_ABBREVIATION && edit_distance(nearest->typed, shorter, name, shorter) == 0;
    if (distance < nearest->distance &&
        (is_abbreviation || distance <= max_int(typed, whole) / LETTERS_AN_EDIT)) {
        nearest->distance = distance;
        snprintf(nearest->hint, sizeof nearest->hint, "; did you mean %s%.*s?", nearest->prefix, whole, name);
    }
}
