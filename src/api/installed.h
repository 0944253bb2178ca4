/* Weights too large to embed lie in a folder beside the library, in the build tree as when installed. */
#ifndef SIDEEYE_API_INSTALLED_H
#define SIDEEYE_API_INSTALLED_H

#include "sideeye.h"

#include <limits.h>

/* Fails, saying where it looked, if the model's file is not there. */
SideeyeStatus installed_weights_path(const char *model, char path[PATH_MAX], SideeyeError *error);

#endif
