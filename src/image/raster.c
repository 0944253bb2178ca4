#include "image/raster.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

SideeyeStatus raster_allocate(Raster *raster, long width, long height, Layout layout, SideeyeError *error) {
    SideeyeStatus status = image_check_size(width, height, error);
    if (status)
        return status;
    if (raster->max_pixels && width * height > raster->max_pixels)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "%ldx%ld is past the limit of %g million pixels", width,
                         height, raster->max_pixels / 1e6);
    raster->width = (int)width;
    raster->height = (int)height;
    raster->layout = layout;
    raster->pixels = malloc(raster_pixel_count(raster) * raster_pixel_bytes(raster));
    return raster->pixels ? SIDEEYE_OK : error_out_of_memory(error);
}

SideeyeStatus raster_set_profile(Raster *raster, const uint8_t *data, size_t size, SideeyeError *error) {
    raster->profile = (Bytes){malloc(size), size};
    if (!raster->profile.data)
        return error_out_of_memory(error);
    memcpy(raster->profile.data, data, size);
    return SIDEEYE_OK;
}

SideeyeStatus raster_set_comment(Raster *raster, const char *text, size_t size, SideeyeError *error) {
    free(raster->comment);
    raster->comment = strndup(text, size);
    return raster->comment ? SIDEEYE_OK : error_out_of_memory(error);
}

void raster_free(Raster *raster) {
    free(raster->pixels);
    free(raster->profile.data);
    free(raster->comment);
    *raster = (Raster){0};
}
