/* The header of a YUV4MPEG2 stream. */
#ifndef SIDEEYE_VIDEO_Y4M_H
#define SIDEEYE_VIDEO_Y4M_H

#include "video/yuv.h"

#define Y4M_FRAME_LINE "FRAME\n"

enum { Y4M_MAX_LINE_BYTES = 1024 };

/* Either part is zero if the stream does not say. */
typedef struct {
    int numerator, denominator;
} Ratio;

typedef struct {
    YuvFormat format;
    Ratio rate, pixel_aspect;
    char line[Y4M_MAX_LINE_BYTES + 1]; /* with its line feed, so that the output keeps every tag */
} Y4mHeader;

/* Takes any bytes: the start of a stream, which may go on past the header. */
SideeyeStatus y4m_parse_header(const void *data, size_t size, Y4mHeader *header, SideeyeError *error);

/* For new frames: 4:4:4, which spares coloured text, in the limited range that every player expects. */
SideeyeStatus y4m_make_header(int width, int height, double frames_a_second, Y4mHeader *header,
                              SideeyeError *error);

/* Zero if it is unknown. */
double ratio_value(Ratio ratio);

#endif
