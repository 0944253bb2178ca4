/* Whole files in and out. A NULL path is standard input or output. */
#ifndef SIDEEYE_BASE_FILE_H
#define SIDEEYE_BASE_FILE_H

#include "sideeye.h"

typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

/* Refuses a file of more than `limit` bytes. The caller frees `bytes->data`. */
SideeyeStatus file_read(const char *path, size_t limit, Bytes *bytes, SideeyeError *error);

/* Writes beside `path` and renames, so that a failure leaves the old file and no partial one. */
SideeyeStatus file_write(const char *path, const void *data, size_t size, SideeyeError *error);

#endif
