/* Bad files are refused with their name and the cause, and harmless oddities are let through. */
#include "base/numbers.h"
#include "support.h"
#include "support_encoders.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 24, SAMPLES = SIDE * SIDE * 3, MAX_BYTES = 8192 };
typedef enum { PLAIN_PNG, PLAIN_JPEG, PROGRESSIVE_JPEG, KINDS } Kind;

typedef struct {
    uint8_t data[MAX_BYTES];
    size_t size;
} File;

static const char *path(void) {
    return scratch_path("suspect");
}

static SideeyeImage noise(void) {
    static uint8_t pixels[SAMPLES];
    Random random = random_stream(1, 0);
    for (int i = 0; i < SAMPLES; i++)
        pixels[i] = (uint8_t)random_below(&random, 256);
    return (SideeyeImage){SIDE, SIDE, pixels};
}

static File sound_file(Kind kind) {
    const uint8_t *pixels = noise().pixels;
    if (kind == PLAIN_PNG)
        write_png(path(), &(PngFile){SIDE, SIDE, PNG_COLOR_TYPE_RGB, 8, .samples = pixels});
    else
        write_jpeg(path(),
                   &(JpegFile){SIDE, SIDE, JCS_RGB, JCS_YCbCr, kind == PROGRESSIVE_JPEG, .samples = pixels});
    Bytes bytes;
    ck_assert(!file_read(path(), MAX_BYTES, &bytes, NULL));
    File file = {.size = bytes.size};
    memcpy(file.data, bytes.data, bytes.size);
    free(bytes.data);
    return file;
}

static size_t find_marker(const File *file, int marker) {
    size_t at = 0;
    while (file->data[at] != 0xff || file->data[at + 1] != marker)
        ck_assert_uint_lt(++at, file->size);
    return at;
}

static void insert(File *file, size_t at, int byte, size_t count) {
    memmove(file->data + at + count, file->data + at, file->size - at);
    memset(file->data + at, byte, count);
    file->size += count;
}

static SideeyeStatus try_reading(const void *data, size_t size, SideeyeError *error) {
    unlink(path());
    ck_assert(!file_write(path(), data, size, NULL));
    SideeyeImage image;
    SideeyeStatus status = sideeye_image_read(path(), &image, error);
    ck_assert((image.pixels == NULL) == (status != SIDEEYE_OK));
    sideeye_image_free(&image);
    return status;
}

static void assert_refused(const void *data, size_t size, SideeyeStatus status, const char *cause) {
    SideeyeError error;
    ck_assert_int_eq(try_reading(data, size, &error), status);
    ck_assert_msg(strstr(error.message, path()) == error.message && strstr(error.message, cause),
                  "\"%s\" lacks the name or \"%s\"", error.message, cause);
}

START_TEST(a_file_cut_anywhere_is_refused) {
    for (Kind kind = 0; kind < KINDS; kind++) {
        File file = sound_file(kind);
        for (size_t size = 4; size < file.size; size++)
            assert_refused(file.data, size, SIDEEYE_ERROR_FORMAT, "truncated");
    }
}

START_TEST(other_files_are_named) {
    const char files[][2][24] = {{"RIFF\0\0\0\0WEBPVP8 ", "WebP"},
                                 {"GIF89a", "GIF"},
                                 {"\0\0\0\30ftypheic", "HEIC"},
                                 {"\0\0\0\30ftypavif", "AVIF"},
                                 {"%PDF-1.7", "PDF"},
                                 {"<svg xmlns=", "SVG"},
                                 {"<?xml version", "SVG"},
                                 {"MM\0*", "TIFF"},
                                 {"<!DOCTYPE html>", "HTML"},
                                 {"hello", "not a PNG, JPEG or WebP"}};
    for (int i = 0; i < COUNT_OF(files); i++)
        assert_refused(files[i][0], sizeof files[i][0], SIDEEYE_ERROR_FORMAT, files[i][1]);
    assert_refused("", 0, SIDEEYE_ERROR_FORMAT, "empty");
}

START_TEST(damage_is_refused) {
    File png = sound_file(PLAIN_PNG);
    png.data[png.size / 2] ^= 1;
    assert_refused(png.data, png.size, SIDEEYE_ERROR_FORMAT, "damaged PNG");

    File ends_early = sound_file(PLAIN_JPEG);
    memcpy(ends_early.data + ends_early.size - 300, (uint8_t[]){0xff, JPEG_EOI}, 2);
    assert_refused(ends_early.data, ends_early.size, SIDEEYE_ERROR_FORMAT, "damaged JPEG");

    File left_over = sound_file(PLAIN_JPEG);
    insert(&left_over, left_over.size - 2, 0x5a, 100);
    assert_refused(left_over.data, left_over.size, SIDEEYE_ERROR_FORMAT, "damaged JPEG");
}

START_TEST(padding_and_trailers_are_harmless) {
    File jpeg = sound_file(PLAIN_JPEG);
    insert(&jpeg, jpeg.size - 2, 0, 100);
    insert(&jpeg, find_marker(&jpeg, 0xdb), 0x5a, 3);
    insert(&jpeg, jpeg.size, 0x5a, 100);
    jpeg.data[find_marker(&jpeg, JPEG_APP0) + 9] = 7; // the JFIF version
    ck_assert(!try_reading(jpeg.data, jpeg.size, NULL));

    File png = sound_file(PLAIN_PNG);
    insert(&png, png.size, 0x5a, 100);
    ck_assert(!try_reading(png.data, png.size, NULL));
}

START_TEST(random_damage_gives_a_picture_or_a_refusal) {
    Random random = random_stream(2, 0);
    for (int trial = 0; trial < 900; trial++) {
        File file = sound_file((Kind)(trial % KINDS));
        for (int i = 0; i < 3; i++)
            file.data[random_below(&random, (int)file.size)] = (uint8_t)random_below(&random, 256);
        SideeyeStatus status = try_reading(file.data, file.size, NULL);
        ck_assert(status == SIDEEYE_OK || status == SIDEEYE_ERROR_FORMAT || status == SIDEEYE_ERROR_LIMIT);
    }
}

START_TEST(sizes_are_refused_from_the_header) {
    const int sizes[][2] = {
        {SIDEEYE_MAX_SIDE + 1, 1}, {1, SIDEEYE_MAX_SIDE + 1}, {10001, 10000}, {65535, 65535}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        File jpeg = sound_file(PROGRESSIVE_JPEG);
        uint8_t *header = jpeg.data + find_marker(&jpeg, 0xc2);
        png_save_uint_16(header + 5, (unsigned)sizes[i][1]);
        png_save_uint_16(header + 7, (unsigned)sizes[i][0]);
        assert_refused(jpeg.data, jpeg.size, SIDEEYE_ERROR_LIMIT, "limit");
        SideeyeImage image;
        ck_assert_int_eq(sideeye_image_create(sizes[i][0], sizes[i][1], &image, NULL), SIDEEYE_ERROR_LIMIT);
    }
    static const uint8_t row[SIDEEYE_MAX_SIDE + 1];
    for (int width = SIDEEYE_MAX_SIDE; width <= SIDEEYE_MAX_SIDE + 1; width++) {
        write_png(path(), &(PngFile){width, 1, PNG_COLOR_TYPE_GRAY, 8, .samples = row});
        SideeyeImage image;
        ck_assert_int_eq(sideeye_image_read(path(), &image, NULL),
                         width > SIDEEYE_MAX_SIDE ? SIDEEYE_ERROR_LIMIT : SIDEEYE_OK);
        sideeye_image_free(&image);
    }
}

START_TEST(endless_progressive_scans_are_refused) {
    File jpeg = sound_file(PROGRESSIVE_JPEG);
    size_t scan = find_marker(&jpeg, 0xda);
    size_t size = 2;
    while (jpeg.data[scan + size] != 0xff || jpeg.data[scan + size + 1] == 0)
        size++;
    jpeg.data[scan + 13] = 0; // whole coefficients, so that each repeat is valid
    for (int i = 0; i < 100; i++) {
        insert(&jpeg, scan, 0, size);
        memcpy(jpeg.data + scan, jpeg.data + scan + size, size);
    }
    assert_refused(jpeg.data, jpeg.size, SIDEEYE_ERROR_LIMIT, "scans");
}

START_TEST(a_refused_write_leaves_no_file) {
    const char *output = scratch_path("output");
    SideeyeImage image = noise();
    ck_assert_int_eq(sideeye_image_write(output, &(SideeyeImage){0}, SIDEEYE_PNG, NULL),
                     SIDEEYE_ERROR_ARGUMENT);
    ck_assert_int_eq(sideeye_image_write(output, &image, (SideeyeFormat)9, NULL), SIDEEYE_ERROR_ARGUMENT);
    ck_assert_int_eq(sideeye_image_write(scratch_path("output/inside"), &image, SIDEEYE_PNG, NULL),
                     SIDEEYE_ERROR_FILE);
    ck_assert_int_ne(access(output, F_OK), 0);
}

Suite *test_suite(void) {
    return suite_of("image faults", (const TTest *[]){a_file_cut_anywhere_is_refused, other_files_are_named,
                                                      damage_is_refused, padding_and_trailers_are_harmless,
                                                      random_damage_gives_a_picture_or_a_refusal,
                                                      sizes_are_refused_from_the_header,
                                                      endless_progressive_scans_are_refused,
                                                      a_refused_write_leaves_no_file, NULL});
}
