#include "base/numbers.h"
#include "image/raster.h"

#include <string.h>

enum {
    RGBA_BYTES = RGB_BYTES + 1,
    WHITE = 0xffffff,
    DARK_GREY = 0x202020,
    PALE_LEVEL = 216, /* a colour with no channel under this is hard to see on white */
    VANISHING_RATIO = 5,
};

/* True if what would show on white is small beside both the pale part and the transparent part. So a white
 * logo vanishes, even with a coloured dot, and a white page of text with rounded corners does not. */
static bool vanishes_on_white(const Raster *raster) {
    uint64_t showing = 0;
    uint64_t pale = 0;
    size_t count = raster_pixel_count(raster);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = raster->pixels + i * RGBA_BYTES;
        if (min_int(min_int(pixel[0], pixel[1]), pixel[2]) < PALE_LEVEL)
            showing += pixel[ALPHA];
        else
            pale += pixel[ALPHA];
    }
    uint64_t transparent = (uint64_t)count * FULL_LEVEL - showing - pale;
    return showing * VANISHING_RATIO < pale && showing * VANISHING_RATIO < transparent;
}

static bool is_opaque(const Raster *raster) {
    uint8_t common_bits = FULL_LEVEL;
    size_t count = raster_pixel_count(raster);
    for (size_t i = 0; i < count; i++)
        common_bits &= raster->pixels[i * RGBA_BYTES + ALPHA];
    return common_bits == FULL_LEVEL;
}

/* Blends the encoded levels, as browsers do. */
static void blend(uint8_t pixel[RGBA_BYTES], int32_t background) {
    int alpha = pixel[ALPHA];
    for (int c = 0; c < RGB_BYTES; c++) {
        int behind = background >> (16 - 8 * c) & FULL_LEVEL;
        pixel[c] =
            (uint8_t)((pixel[c] * alpha + behind * (FULL_LEVEL - alpha) + FULL_LEVEL / 2) / FULL_LEVEL);
    }
}

/* Most screenshots have an alpha channel, and few use it. */
void raster_remove_alpha(Raster *raster, int32_t background, SideeyeImageInfo *info) {
    if (raster->layout != LAYOUT_RGBA)
        return;
    info->had_transparency = !is_opaque(raster);
    if (info->had_transparency && background == SIDEEYE_AUTO_BACKGROUND)
        background = vanishes_on_white(raster) ? DARK_GREY : WHITE;
    info->background = info->had_transparency ? background : 0;
    uint8_t *pixels = raster->pixels;
    size_t count = raster_pixel_count(raster);
    for (size_t i = 0; i < count; i++) {
        uint8_t *pixel = pixels + i * RGBA_BYTES;
        if (pixel[ALPHA] != FULL_LEVEL)
            blend(pixel, background);
        memmove(pixels + i * RGB_BYTES, pixel, RGBA_BYTES); // one move; the next pixel covers the fourth byte
    }
    raster->layout = LAYOUT_RGB;
}
