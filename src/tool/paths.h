/* File names, and what they lead to. Returned text is the caller's to free unless it is const. */
#ifndef SIDEEYE_TOOL_PATHS_H
#define SIDEEYE_TOOL_PATHS_H

#include "tool/report.h"

#include <sys/stat.h>

const char *path_name(const char *path);

/* From the name's last dot on, or the empty text at the end of the path. */
const char *path_extension(const char *path);

/* False if the extension is not that of a picture that can be written. */
bool path_format(const char *path, SideeyeFormat *format);

/* True if the extension is that of a picture that can be read. */
bool path_is_picture(const char *path);

/* True if the extension is that of a list of pictures. */
bool path_is_list(const char *path);

char *path_parent(const char *path);
char *path_join(const char *folder, const char *name);
bool path_is_folder(const char *path);

/* The one spelling of where `path` leads, or will lead once its folders are made. */
char *path_resolve(const char *path);

/* Orders files by device and inode; zero for two names of one file. */
int compare_identities(const struct stat *a, const struct stat *b);

/* These report what would stop a file from being written, or a folder from being made and filled. */
Exit path_check_file(const char *path);
Exit path_check_folder(const char *folder);

/* Makes the folders above `path`, or reports why not. */
Exit path_make_folders(const char *path);

/* NULL, which is a standard stream, for "-" or NULL. */
const char *path_or_stream(const char *argument);

#endif
