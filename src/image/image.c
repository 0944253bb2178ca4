#include "image/image.h"

#include "base/error.h"

#include <stdlib.h>

SideeyeStatus image_check_size(long width, long height, SideeyeError *error) {
    if (width < 1 || height < 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a picture of %ldx%ld has no pixels", width, height);
    if (width > SIDEEYE_MAX_SIDE || height > SIDEEYE_MAX_SIDE || width * height > SIDEEYE_MAX_PIXELS)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "%ldx%ld is past the limit of %d pixels a side and %d million in all", width, height,
                         SIDEEYE_MAX_SIDE, SIDEEYE_MAX_PIXELS / 1000000);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_image_create(int width, int height, SideeyeImage *image, SideeyeError *error) {
    *image = (SideeyeImage){0};
    SideeyeStatus status = image_check_size(width, height, error);
    if (status)
        return status;
    uint8_t *pixels = malloc((size_t)width * (size_t)height * RGB_BYTES);
    if (!pixels)
        return error_out_of_memory(error);
    *image = (SideeyeImage){width, height, pixels};
    return SIDEEYE_OK;
}

void sideeye_image_free(SideeyeImage *image) {
    free(image->pixels);
    *image = (SideeyeImage){0};
}
