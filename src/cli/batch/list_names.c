/* The names of a list's outputs. They come from its text alone, so every node of a farm finds the same. */
#include "cli/batch/list.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Row *row;
    char *path;      /* the picture's, tidied */
    char *view;      /* the row's fixation and seed, as part of a name */
    bool is_outside; /* of the list's folder */
} Entry;

/* Leaves out ".", "..", and a leading or doubled slash. Sets `is_outside` if it does not lead downwards. */
static char *tidy(const char *path, bool *is_outside) {
    char *tidied = allocate_zeroed(strlen(path) + 1, 1);
    size_t end = 0;
    *is_outside = *path == '/';
    for (size_t length = 0; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", length) == 0) {
            *is_outside |= !end;
            const char *slash = strrchr(tidied, '/');
            end = slash ? (size_t)(slash - tidied) : 0;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            if (end)
                tidied[end++] = '/';
            memcpy(tidied + end, path, length);
            end += length;
        }
        tidied[end] = '\0';
    }
    return tidied;
}

static char *describe_view(const Override *override) {
    static const char *const units[] = {[UNIT_PX] = "", [UNIT_PERCENT] = "pct", [UNIT_DEGREES] = "deg"};
    const Position *at = &override->at;
    char *fixation = override->has_fixation ? text_format("_x%.10g%s_y%.10g%s", at->x.value,
                                                          units[at->x.unit], at->y.value, units[at->y.unit])
                                            : text_format("%s", "");
    if (!override->has_seed)
        return fixation;
    char *view = text_format("%s_seed%" PRIu64, fixation, override->seed);
    free(fixation);
    return view;
}

static int compare_pictures(const Entry *a, const Entry *b) {
    return a->is_outside != b->is_outside ? a->is_outside - b->is_outside : strcmp(a->path, b->path);
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    int order = compare_pictures(a, b);
    order = order ? order : strcmp(a->view, b->view);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

/* The length of the folder that holds all of the pictures outside the list's own. Those are sorted last. */
static size_t shared_folder_length(const Entry *entries, size_t count) {
    size_t first = 0;
    while (first < count && !entries[first].is_outside)
        first++;
    if (first == count)
        return 0;
    const char *a = entries[first].path;
    const char *b = entries[count - 1].path;
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == '/' ? i + 1 : length;
    return length;
}

static bool is_same_picture(const Entry *a, const Entry *b) {
    if (compare_pictures(a, b) != 0)
        return false;
    return !a->is_outside || strcmp(a->row->picture, b->row->picture) == 0; // ../a and /a tidy alike
}

/* The entries are those of one picture. A repeated row is left without an output. */
static void name_views(const Entry *entries, size_t count, size_t shared_length, const char *extension) {
    const char *name = entries->path + (entries->is_outside ? shared_length : 0);
    int stem_length = (int)(path_extension(name) - name);
    bool has_many_views = strcmp(entries[0].view, entries[count - 1].view) != 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(entries[i - 1].view, entries[i].view) != 0)
            entries[i].row->output =
                text_format("%.*s%s.%s", stem_length, name, has_many_views ? entries[i].view : "", extension);
}

static void name_unnamed_rows(List *list, const char *extension) {
    Entry *entries = allocate_zeroed(list->count, sizeof *entries);
    size_t count = 0;
    for (Row *row = list->rows; row < list->rows + list->count; row++)
        if (!row->output) {
            Entry *entry = &entries[count++];
            *entry = (Entry){.row = row, .view = describe_view(&row->override)};
            entry->path = tidy(row->picture, &entry->is_outside);
        }
    qsort(entries, count, sizeof *entries, compare_entries);
    size_t shared_length = shared_folder_length(entries, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_same_picture(&entries[first], &entries[end]))
            end++;
        name_views(entries + first, end - first, shared_length, extension);
    }
    for (size_t i = 0; i < count; i++) {
        free(entries[i].path);
        free(entries[i].view);
    }
    free(entries);
}

static bool has_format_of(const char *name, const char *twin) {
    SideeyeFormat format = SIDEEYE_PNG;
    SideeyeFormat twins_format = SIDEEYE_PNG;
    return path_format(name, &format) && path_format(twin, &twins_format) && format == twins_format;
}

static Exit complete_given_name(const List *list, Row *row, const char *extension) {
    bool is_outside = false;
    char *name = tidy(row->output, &is_outside);
    char *extended = text_format("%s.%s", name, extension);
    Exit status = EXIT_DONE;
    if (is_outside || !*name || !*path_name(row->output))
        status =
            report_exit(EXIT_FAILED, "%s: line %ld: the output '%s' is not a file within the output folder",
                        list->path, row->line, row->output);
    else if (path_is_picture(name) && !has_format_of(name, extended))
        status = report_exit(EXIT_FAILED, "%s: line %ld: the output '%s' contradicts --format %s", list->path,
                             row->line, row->output, extension);
    free(row->output);
    row->output = text_format("%s", path_is_picture(name) ? name : extended);
    free(name);
    free(extended);
    return status;
}

static void drop_repeats(List *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->rows[i].output)
            list->rows[kept++] = list->rows[i];
        else
            free(list->rows[i].picture);
    size_t repeats = list->count - kept;
    if (repeats)
        report("%s: left out %zu repeated row%s", list->path, repeats, plural(repeats));
    list->count = kept;
}

Exit list_name_outputs(List *list, const char *extension) {
    for (Row *row = list->rows; row < list->rows + list->count; row++)
        if (row->output && complete_given_name(list, row, extension))
            return EXIT_FAILED;
    name_unnamed_rows(list, extension);
    drop_repeats(list);
    return EXIT_DONE;
}
