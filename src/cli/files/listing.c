#define _DEFAULT_SOURCE // NOLINT: the C library's own name, for the type of a folder's entry

#include "cli/files/listing.h"

#include "tool/memory.h"
#include "tool/paths.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* The folders above, to which a link may lead back. */
typedef struct Trail {
    struct stat folder;
    const struct Trail *next;
} Trail;

typedef struct {
    Listing listing;
    const char *excluded;
    char *top; /* resolved */
} Walk;

static bool is_on_trail(const Trail *trail, const struct stat *folder) {
    for (; trail; trail = trail->next)
        if (compare_identities(&trail->folder, folder) == 0)
            return true;
    return false;
}

/* Both are resolved. */
static bool lies_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || !path[length] || path[length] == '/');
}

/* The excluded folder is looked up each time, since another shard may make it meanwhile. */
static bool is_barred(const Walk *walk, const char *path, const Trail *self) {
    struct stat excluded;
    if (is_on_trail(self->next, &self->folder) || (walk->excluded && stat(walk->excluded, &excluded) == 0 &&
                                                   compare_identities(&excluded, &self->folder) == 0))
        return true;
    char *resolved = path_resolve(path);
    bool leads_above_the_top = lies_within(walk->top, resolved);
    free(resolved);
    return leads_above_the_top;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void add_folder(Walk *walk, const char *folder, const Trail *trail);

/* Most file systems say which entries are plain files, which spares a network's a question about each. */
static void add_entry(Walk *walk, const char *path, bool is_plain, const Trail *trail) {
    Listing *listing = &walk->listing;
    Trail self = {.next = trail};
    // A broken link counts as a file, so that reading it says what is wrong.
    bool is_file = is_plain || stat(path, &self.folder) != 0 || S_ISREG(self.folder.st_mode);
    if (!is_file && S_ISDIR(self.folder.st_mode)) {
        if (!is_barred(walk, path, &self))
            add_folder(walk, path, &self);
    } else if (is_file && path_is_picture(path)) {
        listing->paths = make_room(listing->paths, listing->count, sizeof *listing->paths);
        listing->paths[listing->count++] = text_format("%s", path);
    } else {
        listing->other_files++;
    }
}

static void add_folder(Walk *walk, const char *folder, const Trail *trail) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort); // the program stays in the C locale
    if (count < 0) {
        report_errno(folder);
        walk->listing.is_complete = false;
    }
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        add_entry(walk, path, entries[i]->d_type == DT_REG, trail);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

Listing list_pictures(const char *folder, const char *excluded) {
    Walk walk = {{.is_complete = true}, excluded, path_resolve(folder)};
    add_folder(&walk, folder, NULL);
    free(walk.top);
    if (!walk.listing.count && walk.listing.is_complete)
        report("%s: no PNG, JPEG or WebP pictures", folder);
    return walk.listing;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        free(listing->paths[i]);
    free(listing->paths);
    *listing = (Listing){0};
}
