#include "image/raster.h"

#include "base/error.h"

#include <stdlib.h>

SideeyeStatus raster_allocate(Raster *raster, long width, long height, Layout layout, SideeyeError *error) {
    SideeyeStatus status = image_check_size(width, height, error);
    if (status)
        return status;
    raster->width = (int)width;
    raster->height = (int)height;
    raster->layout = layout;
    raster->pixels = malloc(raster_pixel_count(raster) * raster_pixel_bytes(raster));
    return raster->pixels ? SIDEEYE_OK : error_out_of_memory(error);
}

void raster_free(Raster *raster) {
    free(raster->pixels);
    free(raster->profile.data);
    *raster = (Raster){0};
}
