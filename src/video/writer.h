/* Writes a stream. A regular file grows beside its place, and takes it only when it is whole. */
#ifndef SIDEEYE_VIDEO_WRITER_H
#define SIDEEYE_VIDEO_WRITER_H

#include "video/y4m.h"

#include <limits.h>

typedef struct {
    int file;
    char target[PATH_MAX], partial[PATH_MAX + 64]; /* both empty for a pipe or a device */
} Writer;

/* Whether writer_open makes a partial file, which only writer_close clears away. */
bool writer_makes_file(const char *path);

/* A NULL path is standard output. */
SideeyeStatus writer_open(Writer *writer, const char *path, SideeyeError *error);

/* The header goes out with frame zero, so that an early failure writes nothing. */
SideeyeStatus writer_frame(Writer *writer, const Y4mHeader *header, long frame, const uint8_t *samples,
                           SideeyeError *error);

/* Unless the stream is whole and this succeeds, any old file stays as it was. */
SideeyeStatus writer_close(Writer *writer, bool is_whole, SideeyeError *error);

#endif
