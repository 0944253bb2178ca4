/* Sound files of every kind give the picture that a viewer shows. */
#include "base/numbers.h"
#include "support.h"
#include "support_encoders.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT, WHITE = 255, DARK = 32 };

static const char *path(void) {
    return scratch_path("picture"); // no extension: the contents decide
}

static SideeyeImage read_back(int width, int height) {
    SideeyeImage image;
    SideeyeError error;
    ck_assert_msg(!sideeye_image_read(path(), &image, &error), "%s", error.message);
    ck_assert_int_eq(image.width, width);
    ck_assert_int_eq(image.height, height);
    return image;
}

static void assert_reads_as(const uint8_t expected[PIXELS * 3], int tolerance) {
    SideeyeImage image = read_back(WIDTH, HEIGHT);
    int worst = 0;
    for (int i = 0; i < PIXELS * 3; i++)
        worst = max_int(worst, abs(image.pixels[i] - expected[i]));
    sideeye_image_free(&image);
    ck_assert_int_le(worst, tolerance);
}

static void fill_randomly(uint8_t *bytes, size_t count, int limit) {
    Random random = random_stream(1, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_below(&random, limit);
}

/* Ramps that differ by channel, and that JPEG keeps well. */
static void fill_smoothly(uint8_t *samples, int channels) {
    for (int i = 0; i < PIXELS * channels; i++) {
        int c = i % channels;
        samples[i] = (uint8_t)(30 + 40 * c + i / channels % WIDTH * (1 + c % 2) + i / channels / WIDTH);
    }
}

static uint8_t over(int level, int alpha, int background) {
    return (uint8_t)lround((level * alpha + background * (WHITE - alpha)) / (double)WHITE);
}

static PngFile png_of(const uint8_t *samples, int colour_type, int depth) {
    return (PngFile){WIDTH, HEIGHT, colour_type, depth, .samples = samples};
}

START_TEST(written_png_is_exact) {
    uint8_t pixels[PIXELS * 3];
    fill_randomly(pixels, sizeof pixels, 256);
    ck_assert(!sideeye_image_write(path(), &(SideeyeImage){WIDTH, HEIGHT, pixels}, SIDEEYE_PNG, NULL));
    assert_reads_as(pixels, 0);
}

START_TEST(written_jpeg_keeps_the_colour_of_single_pixels) {
    uint8_t stripes[PIXELS * 3] = {0};
    for (int i = 0; i < PIXELS; i++)
        stripes[3 * i + (i % WIDTH % 2 ? 0 : 2)] = WHITE;
    ck_assert(!sideeye_image_write(path(), &(SideeyeImage){WIDTH, HEIGHT, stripes}, SIDEEYE_JPEG, NULL));
    assert_reads_as(stripes, 8);
}

static int level_at(const uint8_t *samples, int index, int depth) {
    if (depth == 16)
        return (int)lround((samples[2 * index] * 256 + samples[2 * index + 1]) / 257.0);
    return samples[index] * WHITE / ((1 << depth) - 1);
}

static void assert_direct_png_reads(int colour_type, int depth, bool interlaced) {
    int colours = colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1;
    int channels = colours + (colour_type & PNG_COLOR_MASK_ALPHA ? 1 : 0);
    uint8_t samples[PIXELS * 8];
    uint8_t expected[PIXELS * 3];
    fill_randomly(samples, sizeof samples, 1 << min_int(depth, 8));
    for (int i = 0; i < PIXELS * 3; i++) {
        int first = i / 3 * channels;
        int alpha = channels > colours ? level_at(samples, first + colours, depth) : WHITE;
        expected[i] = over(level_at(samples, first + i % colours, depth), alpha, WHITE);
    }
    PngFile file = png_of(samples, colour_type, depth);
    file.interlaced = interlaced;
    write_png(path(), &file);
    assert_reads_as(expected, 0);
}

START_TEST(png_of_every_colour_type_and_depth) {
    const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    for (int i = 0; i < COUNT_OF(types); i++)
        for (int depth = types[i] == PNG_COLOR_TYPE_GRAY ? 1 : 8; depth <= 16; depth *= 2) {
            assert_direct_png_reads(types[i], depth, false);
            assert_direct_png_reads(types[i], depth, true);
        }
}

START_TEST(png_palettes_with_and_without_transparency) {
    uint8_t colours[256][3];
    uint8_t alphas[256];
    uint8_t indices[PIXELS];
    uint8_t expected[PIXELS * 3];
    fill_randomly((uint8_t *)colours, sizeof colours, 200);
    fill_randomly(alphas, sizeof alphas, 256);
    for (int kind = 0; kind < 8; kind++) {
        PngFile file = png_of(indices, PNG_COLOR_TYPE_PALETTE, 1 << kind / 2);
        file.palette = (const png_color *)colours;
        file.palette_alpha = kind % 2 ? alphas : NULL;
        fill_randomly(indices, sizeof indices, 1 << file.depth);
        for (int i = 0; i < PIXELS * 3; i++)
            expected[i] =
                over(colours[indices[i / 3]][i % 3], kind % 2 ? alphas[indices[i / 3]] : WHITE, WHITE);
        write_png(path(), &file);
        assert_reads_as(expected, 0);
    }
}

START_TEST(png_with_one_transparent_colour) {
    uint8_t samples[PIXELS * 3];
    uint8_t expected[PIXELS * 3];
    fill_randomly(samples, sizeof samples, 2);
    for (int i = 0; i < PIXELS * 3; i++)
        expected[i] = memcmp(samples + i / 3 * 3, "\1\0\1", 3) == 0 ? WHITE : samples[i];
    PngFile file = png_of(samples, PNG_COLOR_TYPE_RGB, 8);
    file.clear_colour = &(png_color_16){.red = 1, .blue = 1};
    write_png(path(), &file);
    assert_reads_as(expected, 0);
}

/* The background chosen for so many white and black pixels, with the rest transparent. */
static int background_behind(int white, int black) {
    uint8_t samples[PIXELS][2] = {{0}};
    for (int i = 0; i < white + black; i++) {
        samples[i][0] = i < white ? WHITE : 0;
        samples[i][1] = WHITE;
    }
    PngFile file = png_of((uint8_t *)samples, PNG_COLOR_TYPE_GA, 8);
    write_png(path(), &file);
    SideeyeImage image = read_back(WIDTH, HEIGHT);
    int background = image.pixels[3 * PIXELS - 1];
    sideeye_image_free(&image);
    return background;
}

START_TEST(the_background_is_dark_only_if_the_picture_would_vanish) {
    ck_assert_int_eq(background_behind(200, 0), DARK);           // a white logo
    ck_assert_int_eq(background_behind(200, 20), DARK);          // with an accent
    ck_assert_int_eq(background_behind(0, 200), WHITE);          // black text
    ck_assert_int_eq(background_behind(100, 100), WHITE);        // white with an outline
    ck_assert_int_eq(background_behind(PIXELS - 24, 20), WHITE); // a page with rounded corners
    ck_assert_int_eq(background_behind(0, 0), WHITE);
}

static void assert_jpeg_reads(J_COLOR_SPACE given, J_COLOR_SPACE stored, int channels) {
    uint8_t samples[PIXELS * 4];
    uint8_t expected[PIXELS * 3];
    fill_smoothly(samples, channels);
    for (int i = 0; i < PIXELS * 3; i++) {
        const uint8_t *pixel = samples + i / 3 * channels;
        expected[i] = over(pixel[channels == 1 ? 0 : i % 3], channels == 4 ? pixel[3] : WHITE, 0);
    }
    for (int progressive = 0; progressive < 2; progressive++) {
        write_jpeg(path(), &(JpegFile){WIDTH, HEIGHT, given, stored, progressive, .samples = samples});
        assert_reads_as(expected, 3);
    }
}

START_TEST(jpeg_of_every_colour_space) {
    assert_jpeg_reads(JCS_GRAYSCALE, JCS_GRAYSCALE, 1);
    assert_jpeg_reads(JCS_RGB, JCS_YCbCr, 3);
    assert_jpeg_reads(JCS_RGB, JCS_RGB, 3);
    assert_jpeg_reads(JCS_CMYK, JCS_CMYK, 4);
    assert_jpeg_reads(JCS_CMYK, JCS_YCCK, 4);
}

/* Each character is a level of a picture 3 wide and 2 high, or 2 wide and 3 high. */
static void assert_shows(const char *levels, int width) {
    SideeyeImage image = read_back(width, 6 / width);
    for (int i = 0; i < 6 * 3; i++)
        ck_assert_int_le(abs(image.pixels[i] - 40 * (levels[i / 3] - '0')), 2);
    sideeye_image_free(&image);
}

START_TEST(every_exif_orientation_is_turned_upright) {
    const uint8_t stored[] = {40, 80, 120, 160, 200, 240};
    const char *shown[] = {"123456", "123456", "321654", "654321", "456123",
                           "142536", "415263", "635241", "362514", "123456"};
    for (int orientation = 0; orientation < COUNT_OF(shown); orientation++) {
        uint8_t tiff[26] = {'M',  'M',  0, 42, 0, 0, 0, 8, 0, 1,
                            0x01, 0x12, 0, 3,  0, 0, 0, 1, 0, (uint8_t)orientation};
        Metadata metadata = {.exif = {tiff, sizeof tiff}};
        int width = orientation >= 5 && orientation <= 8 ? 2 : 3;
        write_png(path(), &(PngFile){3, 2, PNG_COLOR_TYPE_GRAY, 8, .samples = stored, .metadata = metadata});
        assert_shows(shown[orientation], width);
        write_jpeg(path(), &(JpegFile){3, 2, JCS_GRAYSCALE, JCS_GRAYSCALE, false, stored, metadata});
        assert_shows(shown[orientation], width);
    }
}

/* Closes the profile. Valid until the next call. */
static Metadata with_profile(cmsHPROFILE profile) {
    static uint8_t bytes[4096];
    cmsUInt32Number size = 0;
    ck_assert(cmsSaveProfileToMem(profile, NULL, &size) && size <= sizeof bytes);
    ck_assert(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    return (Metadata){.profile = {bytes, size}};
}

/* sRGB's primaries, or grey, with levels that are linear in light. */
static Metadata with_linear_profile(int colours) {
    const cmsCIExyY white = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = colours == 1
                              ? cmsCreateGrayProfile(cmsD50_xyY(), line)
                              : cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){line, line, line});
    cmsFreeToneCurve(line);
    return with_profile(profile);
}

static int srgb_level(double light) {
    return (int)lround(WHITE * (1.055 * pow(light, 1 / 2.4) - 0.055));
}

static void assert_linear_file_is_converted(int colour_type, int colours, int channels) {
    uint8_t samples[PIXELS * 4];
    uint8_t expected[PIXELS * 3];
    fill_smoothly(samples, channels);
    for (int i = 0; i < PIXELS * 3; i++) {
        const uint8_t *pixel = samples + i / 3 * channels;
        expected[i] =
            over(srgb_level(pixel[i % colours] / 255.0), channels > colours ? pixel[colours] : WHITE, WHITE);
    }
    PngFile file = png_of(samples, colour_type, 8);
    file.metadata = with_linear_profile(colours);
    write_png(path(), &file);
    assert_reads_as(expected, 1);
    if (channels > colours)
        return;
    J_COLOR_SPACE space = colours == 1 ? JCS_GRAYSCALE : JCS_RGB;
    write_jpeg(path(), &(JpegFile){WIDTH, HEIGHT, space, space, false, samples, file.metadata});
    assert_reads_as(expected, 3);
}

START_TEST(profiles_are_converted_to_srgb) {
    assert_linear_file_is_converted(PNG_COLOR_TYPE_GRAY, 1, 1);
    assert_linear_file_is_converted(PNG_COLOR_TYPE_GA, 1, 2);
    assert_linear_file_is_converted(PNG_COLOR_TYPE_RGB, 3, 3);
    assert_linear_file_is_converted(PNG_COLOR_TYPE_RGBA, 3, 4);
}

START_TEST(flat_areas_are_converted_up_to_their_last_pixel) {
    uint8_t samples[PIXELS * 3];
    uint8_t expected[PIXELS * 3];
    for (int i = 0; i < PIXELS * 3; i++) {
        samples[i] = i % (PIXELS + 1) ? 50 : 200;
        expected[i] = (uint8_t)srgb_level(samples[i] / 255.0);
    }
    PngFile file = png_of(samples, PNG_COLOR_TYPE_RGB, 8);
    file.metadata = with_linear_profile(3);
    write_png(path(), &file);
    assert_reads_as(expected, 1);
}

START_TEST(an_srgb_profile_changes_nothing) {
    uint8_t pixels[PIXELS * 3];
    fill_randomly(pixels, sizeof pixels, 256);
    PngFile file = png_of(pixels, PNG_COLOR_TYPE_RGB, 8);
    file.metadata = with_profile(cmsCreate_sRGBProfile());
    write_png(path(), &file);
    assert_reads_as(pixels, 0);
}

START_TEST(unusable_metadata_is_ignored) {
    uint8_t pixels[PIXELS * 3];
    uint8_t junk[200];
    fill_smoothly(pixels, 3);
    fill_randomly(junk, sizeof junk, 256);
    const Metadata unusable[] = {{{junk, sizeof junk}, {junk, sizeof junk}}, with_linear_profile(1)};
    for (int i = 0; i < COUNT_OF(unusable); i++) {
        write_jpeg(path(), &(JpegFile){WIDTH, HEIGHT, JCS_RGB, JCS_RGB, false, pixels, unusable[i]});
        assert_reads_as(pixels, 2);
    }
}

/* A press on which only black ink shows, lowering L* evenly. */
static Metadata with_black_only_profile(void) {
    cmsUInt16Number corners[16][3];
    for (int i = 0; i < 16; i++)
        cmsFloat2LabEncoded(corners[i], &(cmsCIELab){i % 2 ? 0 : 100, 0, 0});
    cmsPipeline *table = cmsPipelineAlloc(NULL, 4, 3);
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(NULL, 4, NULL));
    cmsPipelineInsertStage(table, cmsAT_END,
                           cmsStageAllocCLut16bit(NULL, 2, 4, 3, (cmsUInt16Number *)corners));
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    ck_assert(cmsWriteTag(profile, cmsSigAToB0Tag, table));
    cmsPipelineFree(table);
    return with_profile(profile);
}

START_TEST(cmyk_goes_through_its_profile) {
    uint8_t inks[PIXELS * 4];
    uint8_t expected[PIXELS * 3];
    fill_smoothly(inks, 4);
    for (int i = 0; i < PIXELS; i++) {
        double lightness = 100.0 * inks[4 * i + 3] / WHITE;
        memset(expected + 3 * i, srgb_level(pow((lightness + 16) / 116, 3)), 3);
    }
    write_jpeg(path(),
               &(JpegFile){WIDTH, HEIGHT, JCS_CMYK, JCS_CMYK, false, inks, with_black_only_profile()});
    assert_reads_as(expected, 3);
}

Suite *test_suite(void) {
    return suite_of(
        "image",
        (const TTest *[]){written_png_is_exact, written_jpeg_keeps_the_colour_of_single_pixels,
                          png_of_every_colour_type_and_depth, png_palettes_with_and_without_transparency,
                          png_with_one_transparent_colour,
                          the_background_is_dark_only_if_the_picture_would_vanish, jpeg_of_every_colour_space,
                          every_exif_orientation_is_turned_upright, profiles_are_converted_to_srgb,
                          flat_areas_are_converted_up_to_their_last_pixel, an_srgb_profile_changes_nothing,
                          unusable_metadata_is_ignored, cmyk_goes_through_its_profile, NULL});
}
