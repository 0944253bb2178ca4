#include "tool/paths.h"

#include "base/numbers.h"
#include "tool/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

bool path_format(const char *path, SideeyeFormat *format) {
    static const struct {
        const char *extension;
        SideeyeFormat format;
    } known[] = {
        {".png", SIDEEYE_PNG}, {".jpg", SIDEEYE_JPEG}, {".jpeg", SIDEEYE_JPEG}, {".jfif", SIDEEYE_JPEG}};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (strcasecmp(path_extension(path), known[i].extension) == 0) {
            *format = known[i].format;
            return true;
        }
    return false;
}

bool path_is_picture(const char *path) {
    SideeyeFormat format;
    return path_format(path, &format) || strcasecmp(path_extension(path), ".webp") == 0;
}

bool path_is_list(const char *path) {
    return strcasecmp(path_extension(path), ".csv") == 0 || strcasecmp(path_extension(path), ".tsv") == 0;
}

char *path_join(const char *folder, const char *name) {
    return text_format("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

bool path_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

char *path_parent(const char *path) {
    int length = (int)(path_name(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? text_format("%.*s", length, path) : text_format(".");
}

char *path_resolve(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return text_format("%s", real);
    if (strcmp(path, ".") == 0) // the working folder is gone
        return text_format(".");
    char *parent = path_parent(path);
    char *folder = path_resolve(parent);
    free(parent);
    const char *name = path_name(path);
    if (!*name || strcmp(name, ".") == 0)
        return folder;
    char *joined = strcmp(name, "..") == 0 ? path_parent(folder) : path_join(folder, name);
    free(folder);
    char *resolved = text_format("%s", realpath(joined, real) ? real : joined); // ".." may lead back to links
    free(joined);
    return resolved;
}

int compare_identities(const struct stat *a, const struct stat *b) {
    if (a->st_dev != b->st_dev)
        return a->st_dev < b->st_dev ? -1 : 1;
    return (a->st_ino > b->st_ino) - (a->st_ino < b->st_ino);
}

static Exit check_existing_folder(const char *folder) {
    if (access(folder, F_OK) == 0 && !path_is_folder(folder))
        return report_exit(EXIT_FAILED, "%s: not a folder", folder);
    return access(folder, W_OK | X_OK) == 0 ? EXIT_DONE : report_errno(folder);
}

static Exit check_parent(const char *path, Exit (*check)(const char *folder)) {
    char *parent = path_parent(path);
    Exit status = check(parent);
    free(parent);
    return status;
}

Exit path_check_file(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return check_parent(path, check_existing_folder);
    if (S_ISDIR(info.st_mode))
        return report_exit(EXIT_FAILED, "%s: is a folder", path);
    return access(path, W_OK) == 0 ? EXIT_DONE : report_errno(path);
}

Exit path_check_folder(const char *folder) {
    bool is_missing = access(folder, F_OK) != 0 && errno == ENOENT && strcmp(folder, ".") != 0;
    return is_missing ? check_parent(folder, path_check_folder) : check_existing_folder(folder);
}

Exit path_make_folders(const char *path) {
    char *folder = path_parent(path);
    Exit status = EXIT_DONE;
    if (!path_is_folder(folder) && strcmp(folder, ".") != 0) {
        status = path_make_folders(folder);
        if (!status && mkdir(folder, 0777) != 0 && errno != EEXIST)
            status = report_errno(folder);
    }
    free(folder);
    return status;
}

const char *path_or_stream(const char *argument) {
    return argument && strcmp(argument, "-") != 0 ? argument : NULL;
}
