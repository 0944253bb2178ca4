/* Writes a Y4M stream. */
#ifndef SIDEEYE_VIDEO_WRITER_H
#define SIDEEYE_VIDEO_WRITER_H

#include "base/file.h"
#include "video/y4m.h"

/* The header goes out with frame zero, so that an early failure writes nothing. */
SideeyeStatus writer_frame(const FileWriter *writer, const Y4mHeader *header, long frame,
                           const uint8_t *samples, SideeyeError *error);

#endif
