/* Files in and out. A NULL path is standard input or output. */
#ifndef SIDEEYE_BASE_FILE_H
#define SIDEEYE_BASE_FILE_H

#include "sideeye.h"

#include <limits.h>

typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

/* Refuses a file of more than `limit` bytes. The caller frees `bytes->data`. */
SideeyeStatus file_read(const char *path, size_t limit, Bytes *bytes, SideeyeError *error);

/* Writes beside `path` and renames, so that a failure leaves the old file and no partial one. */
SideeyeStatus file_write(const char *path, const void *data, size_t size, SideeyeError *error);

/* False for a stream, a pipe or a device, which is written in place, with no partial file to clear away. */
bool file_is_replaced_whole(const char *path);

/* file_write in pieces. Each function sets errno when it fails. */
typedef struct {
    int file;
    bool owns_file;
    char target[PATH_MAX], partial[PATH_MAX + 64]; /* empty unless the file is replaced whole */
} FileWriter;

bool file_writer_open(FileWriter *writer, const char *path);
bool file_writer_add(const FileWriter *writer, const void *data, size_t size);

/* Returns whether the new file took its place, which it does only if it is whole. */
bool file_writer_close(const FileWriter *writer, bool is_whole);

#endif
