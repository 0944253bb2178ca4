#include "image/raster.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_PX = 24 };
enum { PROBE_LEVELS = 6, PROBES = PROBE_LEVELS * PROBE_LEVELS * PROBE_LEVELS };

static cmsUInt32Number stored_format(const Raster *raster) {
    if (raster->layout == LAYOUT_CMYK)
        return TYPE_CMYK_8_REV;
    if (raster->is_grey) // the first of the three equal colours
        return TYPE_GRAY_8 | EXTRA_SH((cmsUInt32Number)raster_pixel_bytes(raster) - 1);
    return raster->layout == LAYOUT_RGB ? TYPE_RGB_8 : TYPE_RGBA_8;
}

/* Works in place, and leaves any fourth byte as it is. NULL if the profile is damaged or is for another
 * kind of colour; viewers then ignore it too. */
static cmsHTRANSFORM open_transform(const Raster *raster) {
    cmsHPROFILE stored = cmsOpenProfileFromMem(raster->profile.data, (cmsUInt32Number)raster->profile.size);
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = NULL;
    if (stored && srgb)
        transform =
            cmsCreateTransform(stored, stored_format(raster), srgb,
                               raster->layout == LAYOUT_RGB ? TYPE_RGB_8 : TYPE_RGBA_8, INTENT_PERCEPTUAL, 0);
    cmsCloseProfile(stored);
    cmsCloseProfile(srgb);
    return transform;
}

/* The many sRGB profiles in use differ by rounding alone. Skipping them is faster, and exact. */
static bool changes_colours(cmsHTRANSFORM transform, const Raster *raster) {
    for (int probe = 0; probe < PROBES; probe++) {
        uint8_t before[RGB_BYTES + 1] = {0};
        uint8_t after[RGB_BYTES + 1];
        for (int c = 0, rest = probe; c < RGB_BYTES; c++, rest /= raster->is_grey ? 1 : PROBE_LEVELS)
            before[c] = (uint8_t)(rest % PROBE_LEVELS * FULL_LEVEL / (PROBE_LEVELS - 1));
        cmsDoTransform(transform, before, after, 1);
        for (int c = 0; c < RGB_BYTES; c++)
            if (abs(after[c] - before[c]) > 1)
                return true;
    }
    return false;
}

/* A screenshot is mostly flat, and there each block repeats the one before it. */
static void transform_pixels(cmsHTRANSFORM transform, Raster *raster) {
    size_t block_bytes = BLOCK_PX * raster_pixel_bytes(raster);
    size_t count = raster_pixel_count(raster);
    uint8_t previous[BLOCK_PX * (RGB_BYTES + 1)];
    uint8_t *block = raster->pixels;
    for (size_t i = 0; i < count / BLOCK_PX; i++, block += block_bytes)
        if (i && memcmp(block, previous, block_bytes) == 0) {
            memcpy(block, block - block_bytes, block_bytes);
        } else {
            memcpy(previous, block, block_bytes);
            cmsDoTransform(transform, block, block, BLOCK_PX);
        }
    cmsDoTransform(transform, block, block, (cmsUInt32Number)(count % BLOCK_PX));
}

static bool apply_profile(Raster *raster) {
    cmsHTRANSFORM transform = raster->profile.size ? open_transform(raster) : NULL;
    if (!transform)
        return false;
    if (changes_colours(transform, raster))
        transform_pixels(transform, raster);
    cmsDeleteTransform(transform);
    return true;
}

/* Packs CMYK into RGB. Without a profile, each ink is taken to absorb one primary, and black all three. */
static void remove_black_ink(Raster *raster, bool converted) {
    size_t count = raster_pixel_count(raster);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *inks = raster->pixels + i * (RGB_BYTES + 1);
        int light = converted ? FULL_LEVEL : inks[BLACK_INK];
        for (size_t c = 0; c < RGB_BYTES; c++)
            raster->pixels[i * RGB_BYTES + c] = (uint8_t)((inks[c] * light + FULL_LEVEL / 2) / FULL_LEVEL);
    }
    raster->layout = LAYOUT_RGB;
}

void raster_convert_to_srgb(Raster *raster) {
    bool converted = apply_profile(raster);
    if (raster->layout == LAYOUT_CMYK)
        remove_black_ink(raster, converted);
}
