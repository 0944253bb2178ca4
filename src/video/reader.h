/* Reads a Y4M stream from a file or a pipe, without seeking. */
#ifndef SIDEEYE_VIDEO_READER_H
#define SIDEEYE_VIDEO_READER_H

#include "video/y4m.h"

typedef struct {
    int file;
    /* Asked now and then while a pipe is silent. True ends the read with SIDEEYE_STOPPED. May be NULL. */
    bool (*gives_up)(void *user);
    void *user;
} Reader;

SideeyeStatus reader_header(const Reader *reader, Y4mHeader *header, SideeyeError *error);

/* Returns SIDEEYE_STOPPED at the stream's proper end. `frame` counts from zero, and is for messages. */
SideeyeStatus reader_frame(const Reader *reader, long frame, uint8_t *samples, size_t size,
                           SideeyeError *error);

/* From the size of a regular file; zero for a pipe. */
long reader_count_frames(const Reader *reader, const Y4mHeader *header);

#endif
