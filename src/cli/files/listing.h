/* The pictures in a folder and its subfolders. */
#ifndef SIDEEYE_CLI_FILES_LISTING_H
#define SIDEEYE_CLI_FILES_LISTING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **paths; /* each starts with the folder as it was given */
    size_t count;
    size_t other_files; /* neither hidden nor named as pictures */
    bool is_complete;   /* every folder could be read */
} Listing;

/* Sorts by bytes, so that the order is the same on every machine. Follows links, but not back up. Leaves out
 * hidden entries and the subfolder `excluded`, which may be NULL. Reports a folder that it cannot read, and
 * finding no pictures. */
Listing list_pictures(const char *folder, const char *excluded);
void listing_free(Listing *listing);

#endif
