/* A picture as its file stores it, and the steps that make it what a viewer shows. */
#ifndef SIDEEYE_IMAGE_RASTER_H
#define SIDEEYE_IMAGE_RASTER_H

#include "base/file.h"
#include "image/image.h"

typedef enum {
    LAYOUT_RGB,
    LAYOUT_RGBA, /* not premultiplied */
    LAYOUT_CMYK, /* inverted, as JPEG files have it: 255 is no ink */
} Layout;

enum { ALPHA = 3, BLACK_INK = 3 };

typedef struct {
    int max_pixels; /* set before decoding; zero for the library's own limit */
    int width, height;
    Layout layout;
    bool is_grey; /* the three colours are equal, and a profile describes one channel */
    uint8_t *pixels;
    Bytes profile;          /* ICC, or empty */
    char *comment;          /* or NULL */
    int orientation;        /* EXIF's 1 to 8; any other value is upright */
    double dots_per_inch;   /* zero if unknown */
    bool may_be_screenshot; /* its format is one in which screenshots give their density */
} Raster;

static inline size_t raster_pixel_bytes(const Raster *raster) {
    return raster->layout == LAYOUT_RGB ? RGB_BYTES : RGB_BYTES + 1;
}

static inline size_t raster_pixel_count(const Raster *raster) {
    return (size_t)raster->width * (size_t)raster->height;
}

static inline uint8_t *raster_row(const Raster *raster, size_t y) {
    return raster->pixels + y * (size_t)raster->width * raster_pixel_bytes(raster);
}

/* Checks the size against the limits, then allocates the pixels. */
SideeyeStatus raster_allocate(Raster *raster, long width, long height, Layout layout, SideeyeError *error);
SideeyeStatus raster_set_profile(Raster *raster, const uint8_t *data, size_t size, SideeyeError *error);
SideeyeStatus raster_set_comment(Raster *raster, const char *text, size_t size, SideeyeError *error);
void raster_free(Raster *raster);

/* The steps, in their order. The first leaves RGB or RGBA, and the second RGB. */
void raster_convert_to_srgb(Raster *raster);
void raster_remove_alpha(Raster *raster, int32_t background, SideeyeImageInfo *info);
SideeyeStatus raster_turn_upright(Raster *raster, SideeyeError *error);

/* Sets the density and dots per inch of `info`. `name` may be NULL. */
void raster_find_density(const Raster *raster, const char *name, SideeyeImageInfo *info);

/* The orientation in EXIF data with or without JPEG's header, or 0. */
int exif_orientation(const uint8_t *data, size_t size);

#endif
