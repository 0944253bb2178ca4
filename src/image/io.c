#include "base/error.h"
#include "image/codec.h"

#include <stdlib.h>
#include <string.h>

/* Above the largest picture allowed, stored uncompressed with 16-bit alpha. */
enum { MAX_FILE_BYTES = 1 << 30 };

enum { MAX_COLOUR = 0xffffff, MAX_COMMENT_BYTES = 65533 };

static const SideeyeDecoding PLAIN_DECODING = {.background = SIDEEYE_AUTO_BACKGROUND};

SideeyeStatus sideeye_image_decode_with(const void *data, size_t size, const SideeyeDecoding *decoding,
                                        SideeyeImage *image, SideeyeImageInfo *info, SideeyeError *error) {
    *image = (SideeyeImage){0};
    decoding = decoding ? decoding : &PLAIN_DECODING;
    if (decoding->background < SIDEEYE_AUTO_BACKGROUND || decoding->background > MAX_COLOUR)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the background must be 0xRRGGBB or automatic");
    if (decoding->max_pixels < 0)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the limit of pixels must not be negative");
    Raster raster = {.max_pixels = decoding->max_pixels};
    SideeyeImageInfo found = {0};
    SideeyeStatus status = decode_any((Bytes){(void *)data, size}, &raster, error);
    if (!status) {
        raster_find_density(&raster, decoding->name, &found);
        raster_convert_to_srgb(&raster);
        raster_remove_alpha(&raster, decoding->background, &found);
        status = raster_turn_upright(&raster, error);
    }
    if (!status) {
        *image = (SideeyeImage){raster.width, raster.height, raster.pixels};
        raster.pixels = NULL;
    }
    if (info)
        *info = found;
    raster_free(&raster);
    return status;
}

SideeyeStatus sideeye_image_read_with(const char *path, const SideeyeDecoding *decoding, SideeyeImage *image,
                                      SideeyeImageInfo *info, SideeyeError *error) {
    *image = (SideeyeImage){0};
    Bytes file;
    SideeyeStatus status = file_read(path, MAX_FILE_BYTES, &file, error);
    if (status)
        return status;
    SideeyeError cause;
    SideeyeDecoding named = decoding ? *decoding : PLAIN_DECODING;
    named.name = named.name ? named.name : path;
    status = sideeye_image_decode_with(file.data, file.size, &named, image, info, &cause);
    free(file.data);
    return status ? error_set(error, status, "%s: %s", path ? path : "standard input", cause.message)
                  : status;
}

static SideeyeStatus inspect(Bytes file, SideeyeStoredImage *stored, SideeyeError *error) {
    Decoder *decode = decoder_of(file);
    if (decode != decode_png && decode != decode_jpeg)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "not a PNG or JPEG picture");
    Raster raster = {0};
    SideeyeStatus status = decode(file, &raster, error);
    if (!status) {
        *stored = (SideeyeStoredImage){decode == decode_png ? SIDEEYE_PNG : SIDEEYE_JPEG, raster.width,
                                       raster.height, raster.comment};
        raster.comment = NULL;
    }
    raster_free(&raster);
    return status;
}

SideeyeStatus sideeye_image_inspect(const char *path, SideeyeStoredImage *stored, SideeyeError *error) {
    *stored = (SideeyeStoredImage){0};
    Bytes file;
    SideeyeStatus status = file_read(path, MAX_FILE_BYTES, &file, error);
    if (status)
        return status;
    SideeyeError cause;
    status = inspect(file, stored, &cause);
    free(file.data);
    return status ? error_set(error, status, "%s: %s", path ? path : "standard input", cause.message)
                  : status;
}

static SideeyeStatus check_metadata(const SideeyeMetadata *metadata, SideeyeError *error) {
    if (!(metadata->dots_per_inch >= 0 && metadata->dots_per_inch <= MAX_DOTS_PER_INCH))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "dots per inch must be from 0 to %d",
                         MAX_DOTS_PER_INCH);
    if (metadata->comment && strlen(metadata->comment) > MAX_COMMENT_BYTES)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a comment may have at most %d bytes",
                         MAX_COMMENT_BYTES);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_image_encode_with(const SideeyeImage *image, SideeyeFormat format,
                                        const SideeyeMetadata *metadata, char **data, size_t *size,
                                        SideeyeError *error) {
    *data = NULL;
    if (!image->pixels || (format != SIDEEYE_PNG && format != SIDEEYE_JPEG))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, image->pixels ? "unknown format" : "no pixels");
    SideeyeMetadata given = metadata ? *metadata : (SideeyeMetadata){0};
    SideeyeStatus status = image_check_size(image->width, image->height, error);
    if (!status)
        status = check_metadata(&given, error);
    if (status)
        return status;
    FILE *stream = open_memstream(data, size);
    if (!stream)
        return error_out_of_memory(error);
    status = (format == SIDEEYE_PNG ? encode_png : encode_jpeg)(image, &given, stream, error);
    if (fclose(stream) != 0 || !*data)
        status = error_out_of_memory(error);
    if (status) {
        free(*data);
        *data = NULL;
    }
    return status;
}

SideeyeStatus sideeye_image_write_with(const char *path, const SideeyeImage *image, SideeyeFormat format,
                                       const SideeyeMetadata *metadata, SideeyeError *error) {
    char *data = NULL;
    size_t size = 0;
    SideeyeError cause;
    SideeyeStatus status = sideeye_image_encode_with(image, format, metadata, &data, &size, &cause);
    if (status)
        error_set(error, status, "%s: %s", path ? path : "standard output", cause.message);
    else
        status = file_write(path, data, size, error);
    free(data);
    return status;
}

SideeyeStatus sideeye_image_decode(const void *data, size_t size, SideeyeImage *image, SideeyeError *error) {
    return sideeye_image_decode_with(data, size, NULL, image, NULL, error);
}

SideeyeStatus sideeye_image_read(const char *path, SideeyeImage *image, SideeyeError *error) {
    return sideeye_image_read_with(path, NULL, image, NULL, error);
}

SideeyeStatus sideeye_image_encode(const SideeyeImage *image, SideeyeFormat format, char **data, size_t *size,
                                   SideeyeError *error) {
    return sideeye_image_encode_with(image, format, NULL, data, size, error);
}

SideeyeStatus sideeye_image_write(const char *path, const SideeyeImage *image, SideeyeFormat format,
                                  SideeyeError *error) {
    return sideeye_image_write_with(path, image, format, NULL, error);
}
