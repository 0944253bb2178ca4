#include "base/numbers.h"
#include "image/raster.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

enum { UPRIGHT = 1, STRIP_PX = 64 };

/* How to walk the stored picture: along which of its axes a displayed row runs, and which run backwards. */
typedef struct {
    bool transposed, reversed_x, reversed_y;
} Walk;

static const Walk walks[] = {
    [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
    [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
    [8] = {true, true, false},
};

int exif_orientation(const uint8_t *data, size_t size) {
    static const char header[] = "Exif\0"; // libexif looks for it; PNG and most WebP files leave it out
    size_t missing = size >= sizeof header && memcmp(data, header, sizeof header) == 0 ? 0 : sizeof header;
    uint8_t *block = malloc(missing + size);
    if (!block)
        return 0;
    memcpy(block, header, missing);
    memcpy(block + missing, data, size);
    ExifData *exif = exif_data_new_from_data(block, (unsigned)(missing + size));
    free(block);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation;
}

/* Goes in upright strips, so that a transposed walk stays in the cache. */
static void copy_along(Walk walk, const Raster *stored, const Raster *upright) {
    for (int left = 0; left < upright->width; left += STRIP_PX)
        for (int y = 0; y < upright->height; y++)
            for (int x = left; x < min_int(left + STRIP_PX, upright->width); x++) {
                int column = walk.transposed ? y : x;
                int row = walk.transposed ? x : y;
                column = walk.reversed_x ? stored->width - 1 - column : column;
                row = walk.reversed_y ? stored->height - 1 - row : row;
                memcpy(raster_row(upright, (size_t)y) + (size_t)x * RGB_BYTES,
                       raster_row(stored, (size_t)row) + (size_t)column * RGB_BYTES, RGB_BYTES);
            }
}

SideeyeStatus raster_turn_upright(Raster *raster, SideeyeError *error) {
    if (raster->orientation <= UPRIGHT || raster->orientation >= COUNT_OF(walks))
        return SIDEEYE_OK;
    Walk walk = walks[raster->orientation];
    Raster upright = {0};
    SideeyeStatus status =
        raster_allocate(&upright, walk.transposed ? raster->height : raster->width,
                        walk.transposed ? raster->width : raster->height, LAYOUT_RGB, error);
    if (status)
        return status;
    copy_along(walk, raster, &upright);
    raster_free(raster);
    *raster = upright;
    return SIDEEYE_OK;
}
