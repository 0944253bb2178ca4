#include "base/error.h"
#include "image/codec.h"

#include <stdlib.h>

/* Above the largest picture allowed, stored uncompressed with 16-bit alpha. */
enum { MAX_FILE_BYTES = 1 << 30 };

SideeyeStatus sideeye_image_decode(const void *data, size_t size, SideeyeImage *image, SideeyeError *error) {
    *image = (SideeyeImage){0};
    Raster raster = {0};
    SideeyeStatus status = decode_any((Bytes){(void *)data, size}, &raster, error);
    if (!status) {
        raster_convert_to_srgb(&raster);
        raster_remove_alpha(&raster);
        status = raster_turn_upright(&raster, error);
    }
    if (!status) {
        *image = (SideeyeImage){raster.width, raster.height, raster.pixels};
        raster.pixels = NULL;
    }
    raster_free(&raster);
    return status;
}

SideeyeStatus sideeye_image_read(const char *path, SideeyeImage *image, SideeyeError *error) {
    *image = (SideeyeImage){0};
    Bytes file;
    SideeyeStatus status = file_read(path, MAX_FILE_BYTES, &file, error);
    if (status)
        return status;
    SideeyeError cause;
    status = sideeye_image_decode(file.data, file.size, image, &cause);
    free(file.data);
    return status ? error_set(error, status, "%s: %s", path ? path : "standard input", cause.message)
                  : status;
}

SideeyeStatus sideeye_image_encode(const SideeyeImage *image, SideeyeFormat format, char **data, size_t *size,
                                   SideeyeError *error) {
    *data = NULL;
    if (!image->pixels || (format != SIDEEYE_PNG && format != SIDEEYE_JPEG))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, image->pixels ? "unknown format" : "no pixels");
    SideeyeStatus status = image_check_size(image->width, image->height, error);
    if (status)
        return status;
    FILE *stream = open_memstream(data, size);
    if (!stream)
        return error_out_of_memory(error);
    status = (format == SIDEEYE_PNG ? encode_png : encode_jpeg)(image, stream, error);
    if (fclose(stream) != 0 || !*data)
        status = error_out_of_memory(error);
    if (status) {
        free(*data);
        *data = NULL;
    }
    return status;
}

SideeyeStatus sideeye_image_write(const char *path, const SideeyeImage *image, SideeyeFormat format,
                                  SideeyeError *error) {
    char *data = NULL;
    size_t size = 0;
    SideeyeError cause;
    SideeyeStatus status = sideeye_image_encode(image, format, &data, &size, &cause);
    if (status)
        error_set(error, status, "%s: %s", path ? path : "standard output", cause.message);
    else
        status = file_write(path, data, size, error);
    free(data);
    return status;
}
