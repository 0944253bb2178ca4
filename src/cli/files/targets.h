/* Finds the target of each training picture in a folder of the user's. */
#ifndef SIDEEYE_CLI_FILES_TARGETS_H
#define SIDEEYE_CLI_FILES_TARGETS_H

#include "cli/files/listing.h"

/* A target has its picture's subfolder and stem, as `foveate` names its outputs. Returns a path of `targets`
 * for each picture, in an array that the caller frees, or NULL after reporting a missing or double one. */
const char **match_targets(const Listing *pictures, const char *picture_folder, const Listing *targets,
                           const char *target_folder);

#endif
