#define _GNU_SOURCE // NOLINT: dladdr is not in POSIX.1-2008
#include "api/installed.h"

#include "base/error.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char FOLDER[] = SIDEEYE_WEIGHTS_FOLDER;

SideeyeStatus installed_weights_path(const char *model, char path[PATH_MAX], SideeyeError *error) {
    Dl_info library;
    char real[PATH_MAX];
    if (!dladdr(FOLDER, &library) || !realpath(library.dli_fname, real))
        return error_set(error, SIDEEYE_ERROR_FILE,
                         "cannot find the library's folder, which has the weights of %s", model);
    int length = snprintf(path, PATH_MAX, "%s/%s/%s.safetensors", dirname(real), FOLDER, model);
    if (length >= PATH_MAX || access(path, F_OK) != 0)
        return error_set(error, SIDEEYE_ERROR_FILE,
                         "%s is missing: install it beside the library, or give the path of a weights file",
                         path);
    return SIDEEYE_OK;
}
