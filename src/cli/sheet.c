#include "cli/sheet.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RGB_BYTES = 3, GUTTER_PX = 8, GUTTER_LEVEL = 128 };

SideeyeStatus sheet_create(const SideeyeImage *tile, int count, double density, Sheet *sheet,
                           SideeyeError *error) {
    int columns = (int)ceil(sqrt(count));
    int rows = (count + columns - 1) / columns;
    int gutter = (int)lround(GUTTER_PX * density);
    *sheet = (Sheet){.columns = columns, .gutter_px = gutter};
    SideeyeImage *image = &sheet->image;
    SideeyeError cause;
    if (sideeye_image_create(columns * (tile->width + gutter) - gutter,
                             rows * (tile->height + gutter) - gutter, image, &cause)) {
        snprintf(error->message, sizeof error->message, "a sheet of %d seeds: %.*s", count,
                 SIDEEYE_DESCRIPTION_BYTES, cause.message);
        return error->status = cause.status;
    }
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
