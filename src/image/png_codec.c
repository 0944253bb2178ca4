#include "base/error.h"
#include "image/codec.h"

#include <libdeflate.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { FASTEST_LEVEL = 1, CHUNK_BYTES = 1 << 20 };

static const double INCH_METRES = 0.0254;
static const char COMMENT_KEY[] = "Comment";

/* libpng's error pointer. */
typedef struct {
    const char *lead; /* starts the message */
    SideeyeStatus status;
    SideeyeError *error;
} Failure;

static void fail(png_structp png, const char *cause) {
    const Failure *failure = png_get_error_ptr(png);
    error_set(failure->error, failure->status, "%s: %s", failure->lead, cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

/* libpng takes as much memory as a text or EXIF chunk claims, up to 2 GB, before it reads any. */
static bool is_overlong_chunk(png_structp png, const Bytes *rest) {
    return (png_get_io_state(png) & PNG_IO_CHUNK_HDR) &&
           memcmp(rest->data + sizeof(png_uint_32), "IDAT", strlen("IDAT")) != 0 &&
           png_get_uint_32(rest->data) > rest->size;
}

static void take_bytes(png_structp png, png_bytep to, size_t size) {
    Bytes *rest = png_get_io_ptr(png);
    if (size > rest->size || is_overlong_chunk(png, rest))
        png_error(png, "the file is truncated");
    memcpy(to, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
}

/* Compressed text can take longer to unpack than the picture, and nothing here needs it. */
static void skip_unused_chunks(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP\0eXIf\0pHYs\0tEXt",
                                4);
}

static SideeyeStatus read_comment(png_structp png, png_infop info, Raster *raster, SideeyeError *error) {
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (strcmp(texts[i].key, COMMENT_KEY) == 0)
            return raster_set_comment(raster, texts[i].text, texts[i].text_length, error);
    return SIDEEYE_OK;
}

static SideeyeStatus read_metadata(png_structp png, png_infop info, Raster *raster, SideeyeError *error) {
    raster->dots_per_inch = png_get_pixels_per_meter(png, info) * INCH_METRES;
    raster->may_be_screenshot = true;
    png_bytep data = NULL;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png, info, &size, &data))
        raster->orientation = exif_orientation(data, size);
    png_charp name = NULL;
    int compression = 0;
    if (!png_get_iCCP(png, info, &name, &compression, &data, &size))
        return SIDEEYE_OK;
    return raster_set_profile(raster, data, size, error);
}

static SideeyeStatus read_picture(png_structp png, png_infop info, Raster *raster, SideeyeError *error) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // raster_allocate has the clearer message
    skip_unused_chunks(png);
    png_read_info(png, info);
    int type = png_get_color_type(png, info);
    bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    raster->is_grey = !(type & PNG_COLOR_MASK_COLOR);
    SideeyeStatus status =
        raster_allocate(raster, png_get_image_width(png, info), png_get_image_height(png, info),
                        has_alpha ? LAYOUT_RGBA : LAYOUT_RGB, error);
    if (status)
        return status;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)raster->height; y++)
            png_read_row(png, raster_row(raster, y), NULL);
    png_read_end(png, info); // EXIF may follow the pixels
    status = read_comment(png, info, raster, error);
    return status ? status : read_metadata(png, info, raster, error);
}

static SideeyeStatus try_read(png_structp png, png_infop info, Raster *raster, const Failure *failure) {
    if (setjmp(png_jmpbuf(png)))
        return failure->status;
    return read_picture(png, info, raster, failure->error);
}

SideeyeStatus decode_png(Bytes file, Raster *raster, SideeyeError *error) {
    Failure failure = {"damaged PNG", SIDEEYE_ERROR_FORMAT, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, take_bytes);
    SideeyeStatus status = info ? try_read(png, info, raster, &failure) : error_out_of_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static void set_metadata(png_structp png, png_infop info, const SideeyeMetadata *metadata) {
    png_uint_32 per_metre = (png_uint_32)lround(metadata->dots_per_inch / INCH_METRES);
    if (per_metre)
        png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                     .key = (char *)COMMENT_KEY,
                     .text = (char *)metadata->comment};
    if (metadata->comment)
        png_set_text(png, info, &text, 1);
}

static void write_chunks(png_structp png, png_infop info, const SideeyeImage *image, Bytes packed) {
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (size_t done = 0; done < packed.size; done += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", packed.data + done,
                        packed.size - done < CHUNK_BYTES ? packed.size - done : CHUNK_BYTES);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

static SideeyeStatus try_write(png_structp png, png_infop info, const SideeyeImage *image, Bytes packed,
                               const SideeyeMetadata *metadata, const Failure *failure) {
    if (setjmp(png_jmpbuf(png)))
        return failure->status;
    set_metadata(png, info, metadata);
    write_chunks(png, info, image, packed);
    return SIDEEYE_OK;
}

/* Each row less the one above it. Trying every filter would take longer than foveating does. */
static void filter_rows(const SideeyeImage *image, uint8_t *restrict to) {
    size_t row_bytes = (size_t)image->width * RGB_BYTES;
    *to++ = PNG_FILTER_VALUE_NONE;
    memcpy(to, image->pixels, row_bytes);
    for (int y = 1; y < image->height; y++) {
        const uint8_t *above = pixel_at(image, 0, y - 1);
        to += row_bytes;
        *to++ = PNG_FILTER_VALUE_UP;
        for (size_t i = 0; i < row_bytes; i++)
            to[i] = (uint8_t)(above[row_bytes + i] - above[i]);
    }
}

/* libdeflate takes under half the time of libpng's zlib at its fastest. Empty if memory ran out. */
static Bytes pack_rows(const SideeyeImage *image) {
    size_t size = ((size_t)image->width * RGB_BYTES + 1) * (size_t)image->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *rows = malloc(size);
    Bytes packed = {malloc(room), 0};
    if (compressor && rows && packed.data) {
        filter_rows(image, rows);
        packed.size = libdeflate_zlib_compress(compressor, rows, size, packed.data, room);
    }
    free(rows);
    libdeflate_free_compressor(compressor);
    return packed;
}

SideeyeStatus encode_png(const SideeyeImage *image, const SideeyeMetadata *metadata, FILE *stream,
                         SideeyeError *error) {
    Failure failure = {"cannot encode PNG", SIDEEYE_ERROR_MEMORY, error};
    Bytes packed = pack_rows(image);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &failure, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    SideeyeStatus status = info && packed.size ? try_write(png, info, image, packed, metadata, &failure)
                                               : error_out_of_memory(error);
    png_destroy_write_struct(&png, &info);
    free(packed.data);
    return status;
}
