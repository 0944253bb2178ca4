/* Writes the kinds of PNG and JPEG that other programs do, for the readers' tests. */
#ifndef SIDEEYE_TESTS_SUPPORT_ENCODERS_H
#define SIDEEYE_TESTS_SUPPORT_ENCODERS_H

#include "base/file.h"

#include <stdio.h>

#include <jpeglib.h>
#include <png.h>

/* Empty parts are left out. */
typedef struct {
    Bytes profile;
    Bytes exif; /* from its TIFF header on */
} Metadata;

typedef struct {
    int width, height;
    int colour_type, depth;
    bool interlaced;
    const uint8_t *samples;           /* a byte each up to 8 bits, else two with the high one first */
    const png_color *palette;         /* 2^depth colours */
    const uint8_t *palette_alpha;     /* as many, or NULL */
    const png_color_16 *clear_colour; /* or NULL */
    Metadata metadata;
} PngFile;

typedef struct {
    int width, height;
    J_COLOR_SPACE given, stored;
    bool progressive;
    const uint8_t *samples;
    Metadata metadata;
} JpegFile;

void write_png(const char *path, const PngFile *file);
void write_jpeg(const char *path, const JpegFile *file);

#endif
