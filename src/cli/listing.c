#include "cli/listing.h"

#include "cli/memory.h"
#include "cli/paths.h"

#include <dirent.h>
#include <stdlib.h>

/* The folders not to enter: the excluded one, and those above, to which a link may lead back. */
typedef struct Barred {
    struct stat folder;
    const struct Barred *next;
} Barred;

static bool is_barred(const Barred *barred, const struct stat *folder) {
    for (; barred; barred = barred->next)
        if (compare_identities(&barred->folder, folder) == 0)
            return true;
    return false;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void add_folder(Listing *listing, const char *folder, const Barred *barred);

static void add_entry(Listing *listing, const char *path, const Barred *barred) {
    Barred self = {.next = barred};
    bool exists = stat(path, &self.folder) == 0;
    if (exists && S_ISDIR(self.folder.st_mode)) {
        if (!is_barred(barred, &self.folder))
            add_folder(listing, path, &self);
    } else if (path_is_picture(path) && (!exists || S_ISREG(self.folder.st_mode))) {
        // A broken link is listed, so that reading it says what is wrong.
        listing->paths = make_room(listing->paths, listing->count, sizeof *listing->paths);
        listing->paths[listing->count++] = text_format("%s", path);
    } else {
        listing->other_files++;
    }
}

static void add_folder(Listing *listing, const char *folder, const Barred *barred) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort); // the program stays in the C locale
    if (count < 0) {
        report_errno(folder);
        listing->is_complete = false;
    }
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        add_entry(listing, path, barred);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

Listing list_pictures(const char *folder, const char *excluded) {
    Barred output = {0};
    Barred top = {.next = excluded && stat(excluded, &output.folder) == 0 ? &output : NULL};
    stat(folder, &top.folder); // add_folder reports a failure
    Listing listing = {.is_complete = true};
    add_folder(&listing, folder, &top);
    if (!listing.count && listing.is_complete)
        report("%s: no PNG, JPEG or WebP pictures", folder);
    return listing;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        free(listing->paths[i]);
    free(listing->paths);
    *listing = (Listing){0};
}
