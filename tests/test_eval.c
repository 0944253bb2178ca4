#include "support.h"

#include "base/random.h"
#include "cl/common/fgn.h"
#include "eval/levels.h"
#include "vision/rings.h"
#include "vision/statistics/statistics.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 151, HEIGHT = 139, BYTES = 3 * WIDTH * HEIGHT, RING_PX = 36 };

static const SideeyeView VIEW = {.x = 75, .y = 70, .fovea_px = 8};
static uint8_t picture_pixels[BYTES], other_pixels[BYTES];
static const SideeyeImage picture = {WIDTH, HEIGHT, picture_pixels}, other = {WIDTH, HEIGHT, other_pixels};

static SideeyeContext *context(void) {
    return test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
}

static void fill_with_noise(uint8_t *pixels, uint64_t seed) {
    Random random = random_stream(seed, 0);
    for (int i = 0; i < BYTES; i++)
        pixels[i] = (uint8_t)random_below(&random, 200);
}

/* The picture is its own reference. */
static SideeyeComparison compare(const SideeyeImage *candidate, SideeyeView view, double ring_px) {
    SideeyeComparison comparison;
    SideeyeError error;
    if (sideeye_compare(context(), &picture, &view, &picture, ring_px, candidate, 1, &comparison, &error))
        ck_abort_msg("%s", error.message);
    return comparison;
}

START_TEST(a_copy_keeps_shape_and_position) {
    fill_with_noise(picture_pixels, 1);
    SideeyeComparison copy = compare(&picture, VIEW, RING_PX);
    ck_assert_double_eq_tol(copy.shape, 1, 1e-4);
    ck_assert_double_eq_tol(copy.fine_position, 1, 1e-6);
    ck_assert_double_eq_tol(copy.coarse_position, 1, 1e-6);
    ck_assert_double_lt(copy.statistic_mean + copy.statistic_deviation, 1e-5);
    ck_assert_double_eq(copy.fovea_levels + copy.distance_levels, 0);
}
END_TEST

START_TEST(a_shifted_copy_keeps_shape_but_not_position) {
    enum { SHIFT_BYTES = 3 * (13 * WIDTH + 14) };
    fill_with_noise(picture_pixels, 1);
    fill_with_noise(other_pixels, 2);
    memcpy(other_pixels + SHIFT_BYTES, picture_pixels, BYTES - SHIFT_BYTES);
    SideeyeComparison shifted = compare(&other, VIEW, RING_PX);
    ck_assert_double_gt(shifted.shape, 0.99);
    ck_assert_double_lt(fabs(shifted.fine_position), 0.15);
    ck_assert_double_lt(fabs(shifted.coarse_position), 0.4);
}
END_TEST

START_TEST(noise_keeps_neither) {
    fill_with_noise(picture_pixels, 1);
    fill_with_noise(other_pixels, 2);
    SideeyeComparison noise = compare(&other, VIEW, RING_PX);
    ck_assert_double_lt(noise.shape, 0.35);
    ck_assert_double_lt(fabs(noise.fine_position), 0.15);
    ck_assert_double_lt(fabs(noise.coarse_position), 0.4);
}
END_TEST

START_TEST(a_blank_candidate_keeps_nothing) {
    fill_with_noise(picture_pixels, 1);
    memset(other_pixels, 255, BYTES);
    SideeyeComparison blank = compare(&other, VIEW, RING_PX);
    ck_assert_double_lt(fabs(blank.shape) + fabs(blank.fine_position) + fabs(blank.coarse_position), 0.02);
}
END_TEST

START_TEST(levels_are_mean_absolute_differences) {
    fill_with_noise(picture_pixels, 1);
    for (int i = 0; i < BYTES; i++)
        other_pixels[i] = (uint8_t)(picture_pixels[i] + (i % 3 ? 0 : 30));
    SideeyeComparison redder = compare(&other, VIEW, RING_PX);
    ck_assert_double_eq_tol(redder.fovea_levels, 10, 1e-9);
    ck_assert_double_eq_tol(redder.distance_levels, 10, 1e-9);
}
END_TEST

START_TEST(what_cannot_be_measured_is_nan) {
    fill_with_noise(picture_pixels, 1);
    SideeyeComparison no_ring = compare(&picture, (SideeyeView){.x = 75, .y = 70, .fovea_px = 0}, 500);
    ck_assert(isnan(no_ring.shape) && isnan(no_ring.fine_position) && isnan(no_ring.coarse_position));
    ck_assert(isnan(no_ring.fovea_levels) && !isnan(no_ring.statistic_mean));
    SideeyeComparison all_fovea = compare(&picture, (SideeyeView){.fovea_px = 1000}, RING_PX);
    ck_assert(isnan(all_fovea.statistic_mean) && isnan(all_fovea.statistic_deviation));
    memset(picture_pixels, 255, BYTES);
    SideeyeComparison blank = compare(&picture, VIEW, RING_PX);
    ck_assert(isnan(blank.shape) && isnan(blank.fine_position) && isnan(blank.coarse_position));
}
END_TEST

static void upload(Device *device, const SideeyeImage *image, Buffer *colours) {
    Picture uploaded = {0};
    picture_upload(device, &uploaded, image);
    ring_crop(device, &uploaded, &(Ring){.width = WIDTH, .height = HEIGHT}, colours);
    buffer_release(&uploaded.pixels);
}

START_TEST(the_windows_errors_add_up_to_the_statistic_error) {
    fill_with_noise(picture_pixels, 1);
    memcpy(other_pixels, picture_pixels, BYTES);
    memset(other_pixels, 0, BYTES / 5);
    SideeyeComparison top_lost = compare(&other, VIEW, RING_PX);
    ck_assert_double_gt(top_lost.statistic_deviation, top_lost.statistic_mean / 2);

    Device *device = test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
    Statistics *statistics = statistics_create(device);
    Buffer colours = {0};
    statistics_plan(statistics, WIDTH, HEIGHT,
                    pooling_around((float)VIEW.x, (float)VIEW.y, (float)VIEW.fovea_px));
    upload(device, &picture, &colours);
    statistics_set_target(statistics, &colours);
    upload(device, &other, &colours);
    statistics_compare(statistics, &colours, NULL);
    ck_assert_double_eq_tol(hypot(top_lost.statistic_mean, top_lost.statistic_deviation),
                            sqrtf(statistics_squared_error(statistics)), 1e-5);
    assert_device_ok(device);
    statistics_destroy(&statistics);
    buffer_release(&colours);
}
END_TEST

START_TEST(what_cannot_be_compared_is_refused) {
    fill_with_noise(picture_pixels, 1);
    memcpy(other_pixels, picture_pixels, BYTES);
    other_pixels[0]++;
    ck_assert_int_eq(sideeye_check_comparable(&picture, &VIEW, &other, NULL), SIDEEYE_OK);
    other_pixels[3 * (70 * WIDTH + 82)]++;
    ck_assert_int_eq(sideeye_check_comparable(&picture, &VIEW, &other, NULL), SIDEEYE_ERROR_FORMAT);
    SideeyeImage turned = {HEIGHT, WIDTH, picture_pixels};
    ck_assert_int_eq(sideeye_check_comparable(&picture, &VIEW, &turned, NULL), SIDEEYE_ERROR_FORMAT);
    SideeyeImage huge = {5000, 5000, picture_pixels};
    ck_assert_int_eq(sideeye_check_comparable(&huge, &VIEW, NULL, NULL), SIDEEYE_ERROR_LIMIT);
    SideeyeView uniform = {.uniform_px = 80};
    ck_assert_int_eq(sideeye_check_comparable(&picture, &uniform, NULL, NULL), SIDEEYE_ERROR_ARGUMENT);
    SideeyeComparison unused;
    ck_assert_int_eq(
        sideeye_compare(context(), &picture, &VIEW, &picture, RING_PX, &turned, 1, &unused, NULL),
        SIDEEYE_ERROR_ARGUMENT);
}
END_TEST

START_TEST(an_fgns_own_fovea_is_that_of_its_bare_network) {
    static const char WEIGHTS[] = SOURCE_ROOT "/weights/fgn-blur.safetensors";
    static float input[WIDTH * HEIGHT][4];
    static float masks[WIDTH * HEIGHT];
    static float output[BYTES];
    fill_with_noise(picture_pixels, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        input[i][3] = masks[i] =
            fgn_mask((float)eccentricity_px(&VIEW, i % WIDTH, i / WIDTH), (float)VIEW.fovea_px);
        for (int channel = 0; channel < 3; channel++)
            input[i][channel] = ((float)picture_pixels[3 * i + channel] / 255 - 0.5F) * FGN_INPUT_GAIN;
    }
    SideeyeNetwork *network = NULL;
    ck_assert(!sideeye_network_open(context(), WEIGHTS, &network, NULL));
    ck_assert(!sideeye_network_run(network, WIDTH, HEIGHT, (const float *[]){input[0], masks}, output, NULL));
    sideeye_network_close(&network);
    for (int i = 0; i < BYTES; i++)
        other_pixels[i] = (uint8_t)lroundf(255 * fminf(1, fmaxf(0, 0.5F + FGN_OUTPUT_GAIN * output[i])));
    SideeyeModel *model = NULL;
    ck_assert(!sideeye_model_open(context(), WEIGHTS, &model, NULL));
    double levels = NAN;
    ck_assert(!sideeye_measure_fgn_fovea(model, &picture, &VIEW, &levels, NULL));
    ck_assert_double_gt(levels, 0.1);
    ck_assert_double_eq_tol(levels, levels_apart_in_fovea(&picture, &other, &VIEW), 0.02);
    ck_assert(!sideeye_measure_fgn_fovea(model, &picture, &(SideeyeView){.x = -99}, &levels, NULL));
    ck_assert(isnan(levels));
    sideeye_model_close(&model);
}
END_TEST

Suite *test_suite(void) {
    return suite_of("eval",
                    (const TTest *[]){
                        a_copy_keeps_shape_and_position, a_shifted_copy_keeps_shape_but_not_position,
                        noise_keeps_neither, a_blank_candidate_keeps_nothing,
                        levels_are_mean_absolute_differences, what_cannot_be_measured_is_nan,
                        the_windows_errors_add_up_to_the_statistic_error, what_cannot_be_compared_is_refused,
                        an_fgns_own_fovea_is_that_of_its_bare_network, NULL});
}
