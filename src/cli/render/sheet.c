#include "cli/render/sheet.h"
#include "base/error.h"
#include "base/pixels.h"

#include <math.h>
#include <string.h>

enum { GUTTER_PX = 8, GUTTER_LEVEL = 128 };

static Sheet layout_of(int count, double density) {
    return (Sheet){.columns = (int)ceil(sqrt(count)), .gutter_px = (int)lround(GUTTER_PX * density)};
}

Size sheet_size(const SideeyeImage *tile, int count, double density) {
    Sheet sheet = layout_of(count, density);
    int rows = (count + sheet.columns - 1) / sheet.columns;
    int gutter = sheet.gutter_px;
    return (Size){sheet.columns * (tile->width + gutter) - gutter, rows * (tile->height + gutter) - gutter};
}

SideeyeStatus sheet_create(const SideeyeImage *tile, int count, double density, Sheet *sheet,
                           SideeyeError *error) {
    *sheet = layout_of(count, density);
    Size size = sheet_size(tile, count, density);
    SideeyeImage *image = &sheet->image;
    SideeyeError cause;
    if (sideeye_image_create(size.width, size.height, image, &cause))
        return error_set(error, cause.status, "a sheet of %d seeds: %s", count, cause.message);
    memset(image->pixels, GUTTER_LEVEL, (size_t)image->width * (size_t)image->height * RGB_BYTES);
    return SIDEEYE_OK;
}

void sheet_place(Sheet *sheet, int index, const SideeyeImage *tile) {
    int left = index % sheet->columns * (tile->width + sheet->gutter_px);
    int top = index / sheet->columns * (tile->height + sheet->gutter_px);
    for (int y = 0; y < tile->height; y++)
        memcpy(sheet->image.pixels + ((top + y) * sheet->image.width + left) * RGB_BYTES,
               tile->pixels + y * tile->width * RGB_BYTES, (size_t)tile->width * RGB_BYTES);
}
