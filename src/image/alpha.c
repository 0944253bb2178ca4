#include "base/numbers.h"
#include "image/raster.h"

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

/* Blends the encoded levels, as browsers do. */
void raster_remove_alpha(Raster *raster, int32_t background, SideeyeImageInfo *info) {
    if (raster->layout != LAYOUT_RGBA)
        return;
    if (background == SIDEEYE_AUTO_BACKGROUND)
        background = vanishes_on_white(raster) ? DARK_GREY : WHITE;
    const int behind[RGB_BYTES] = {background >> 16, background >> 8 & FULL_LEVEL, background & FULL_LEVEL};
    uint8_t *pixels = raster->pixels;
    size_t count = raster_pixel_count(raster);
    int least_alpha = FULL_LEVEL;
    for (size_t i = 0; i < count; i++) {
        int alpha = pixels[i * RGBA_BYTES + ALPHA];
        least_alpha = min_int(least_alpha, alpha);
        for (size_t c = 0; c < RGB_BYTES; c++) {
            int blend = pixels[i * RGBA_BYTES + c] * alpha + behind[c] * (FULL_LEVEL - alpha);
            pixels[i * RGB_BYTES + c] = (uint8_t)((blend + FULL_LEVEL / 2) / FULL_LEVEL);
        }
    }
    raster->layout = LAYOUT_RGB;
    info->had_transparency = least_alpha < FULL_LEVEL;
    info->background = info->had_transparency ? background : 0;
}
