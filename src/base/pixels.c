#include "base/pixels.h"

#include "base/error.h"

SideeyeStatus image_check_size(long width, long height, SideeyeError *error) {
    if (width < 1 || height < 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a picture of %ldx%ld has no pixels", width, height);
    if (width > SIDEEYE_MAX_SIDE || height > SIDEEYE_MAX_SIDE || width * height > SIDEEYE_MAX_PIXELS)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "%ldx%ld is past the limit of %d pixels a side and %d million in all", width, height,
                         SIDEEYE_MAX_SIDE, SIDEEYE_MAX_PIXELS / 1000000);
    return SIDEEYE_OK;
}
