/* The size and layout of a SideeyeImage. */
#ifndef SIDEEYE_BASE_PIXELS_H
#define SIDEEYE_BASE_PIXELS_H

#include "sideeye.h"

enum { RGB_BYTES = 3 };

/* Refuses a size that is empty or past the limits. */
SideeyeStatus image_check_size(long width, long height, SideeyeError *error);

static inline uint8_t *pixel_at(const SideeyeImage *image, int x, int y) {
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * RGB_BYTES;
}

#endif
