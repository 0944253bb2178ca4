#include "image/image.h"

#include "base/error.h"

#include <stdlib.h>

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
