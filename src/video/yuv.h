/* Frames of 8-bit planar Y'CbCr, to and from RGB. */
#ifndef SIDEEYE_VIDEO_YUV_H
#define SIDEEYE_VIDEO_YUV_H

#include "sideeye.h"

typedef enum { CHROMA_420, CHROMA_422, CHROMA_444, CHROMA_NONE } Chroma;

/* Automatic is what players assume of an untagged video: BT.709 for high definition, else BT.601. */
typedef enum { MATRIX_AUTOMATIC, MATRIX_BT601, MATRIX_BT709 } Matrix;

typedef struct {
    int width, height;
    Chroma chroma;
    bool is_full_range;
    Matrix matrix;
} YuvFormat;

size_t yuv_frame_bytes(const YuvFormat *format);

void yuv_to_rgb(const YuvFormat *format, const uint8_t *samples, uint8_t *rgb);

/* `original` is NULL, or what yuv_to_rgb made of `samples`. Then a sample stays as it is unless one of its
 * pixels has changed, so neither rounding, clipping nor a wrong matrix can touch it. */
void yuv_from_rgb(const YuvFormat *format, const uint8_t *rgb, const uint8_t *original, uint8_t *samples);

#endif
