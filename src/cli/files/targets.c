#include "cli/files/targets.h"

#include "tool/memory.h"
#include "tool/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    const char *stem; /* within `path`, after the folder */
    size_t length;
} Entry;

static Entry entry_of(const char *path, const char *folder) {
    const char *stem = path + strlen(folder);
    stem += strspn(stem, "/");
    return (Entry){path, stem, (size_t)(path_extension(path) - stem)};
}

static int compare_stems(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->stem, b->stem, a->length);
}

static const char *find_target(const Entry *entries, size_t count, Entry picture, const char *target_folder) {
    const Entry *found = bsearch(&picture, entries, count, sizeof *entries, compare_stems);
    if (!found) {
        report("%s: has no target named %.*s in %s", picture.path, (int)picture.length, picture.stem,
               target_folder);
        return NULL;
    }
    while (found > entries && compare_stems(found - 1, found) == 0)
        found--;
    if (found + 1 == entries + count || compare_stems(found, found + 1) != 0)
        return found->path;
    report("%s: has two targets, %s and %s", picture.path, found[0].path, found[1].path);
    return NULL;
}

const char **match_targets(const Listing *pictures, const char *picture_folder, const Listing *targets,
                           const char *target_folder) {
    Entry *entries = allocate_zeroed(targets->count, sizeof *entries);
    for (size_t i = 0; i < targets->count; i++)
        entries[i] = entry_of(targets->paths[i], target_folder);
    qsort(entries, targets->count, sizeof *entries, compare_stems);
    const char **matched = allocate_zeroed(pictures->count, sizeof *matched);
    for (size_t i = 0; matched && i < pictures->count; i++) {
        matched[i] =
            find_target(entries, targets->count, entry_of(pictures->paths[i], picture_folder), target_folder);
        if (!matched[i]) {
            free((void *)matched);
            matched = NULL;
        }
    }
    free(entries);
    return matched;
}
