#include "support_encoders.h"

#include <check.h>
#include <string.h>

static void set_png_chunks(png_structp png, png_infop info, const PngFile *file) {
    const Metadata *metadata = &file->metadata;
    if (file->colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, file->palette, 1 << file->depth);
    if (file->palette_alpha)
        png_set_tRNS(png, info, file->palette_alpha, 1 << file->depth, NULL);
    if (file->clear_colour)
        png_set_tRNS(png, info, NULL, 1, file->clear_colour);
    if (metadata->profile.size)
        png_set_iCCP(png, info, "test", 0, metadata->profile.data, (png_uint_32)metadata->profile.size);
    if (metadata->exif.size)
        png_set_eXIf_1(png, info, (png_uint_32)metadata->exif.size, metadata->exif.data);
}

void write_png(const char *path, const PngFile *file) {
    FILE *stream = fopen(path, "wb");
    ck_assert_ptr_nonnull(stream);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)file->width, (png_uint_32)file->height, file->depth,
                 file->colour_type, file->interlaced, 0, 0);
    set_png_chunks(png, info, file);
    png_write_info(png, info);
    png_set_packing(png);
    int row_bytes = file->width * png_get_channels(png, info) * (file->depth == 16 ? 2 : 1);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (int y = 0; y < file->height; y++)
            png_write_row(png, file->samples + y * row_bytes);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
}

static void write_jpeg_markers(j_compress_ptr jpeg, const Metadata *metadata) {
    enum { HEADER_BYTES = 6 };
    if (metadata->exif.size) {
        uint8_t marker[256] = "Exif";
        memcpy(marker + HEADER_BYTES, metadata->exif.data, metadata->exif.size);
        jpeg_write_marker(jpeg, JPEG_APP0 + 1, marker, HEADER_BYTES + (unsigned)metadata->exif.size);
    }
    if (metadata->profile.size)
        jpeg_write_icc_profile(jpeg, metadata->profile.data, (unsigned)metadata->profile.size);
}

void write_jpeg(const char *path, const JpegFile *file) {
    FILE *stream = fopen(path, "wb");
    ck_assert_ptr_nonnull(stream);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = (JDIMENSION)file->width;
    jpeg.image_height = (JDIMENSION)file->height;
    jpeg.in_color_space = file->given;
    jpeg.input_components = file->given == JCS_GRAYSCALE ? 1 : 3 + (file->given == JCS_CMYK);
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, file->stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (file->progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    write_jpeg_markers(&jpeg, &file->metadata);
    for (int y = 0; y < file->height; y++)
        jpeg_write_scanlines(
            &jpeg, &(JSAMPROW){(JSAMPROW)file->samples + y * file->width * jpeg.input_components}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(stream);
}
