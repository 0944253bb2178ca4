#include "base/numbers.h"
#include "reference/fourier.h"
#include "reference/statistics.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 320 * 64, FLOATS = 4 * MOST_PIXELS };

static float target[FLOATS], picture[FLOATS], gradient[FLOATS];

static void fill(float *values, uint64_t seed, float low, float high) {
    Random random = random_stream(seed, 0);
    random_fill(&random, values, FLOATS, low, high);
}

static size_t floats_in(Extent size) {
    return 4 * (size_t)size.width * (size_t)size.height;
}

/* Compares `picture` with `target`, and fills `gradient`. */
static float compare_with(Statistics *statistics, Extent size, Pooling pooling) {
    size_t bytes = floats_in(size) * sizeof(float);
    Buffer input = {0};
    Buffer output = {0};
    statistics_plan(statistics, size.width, size.height, pooling);
    buffer_write(usual_device(), &input, target, bytes);
    statistics_set_target(statistics, &input);
    buffer_write(usual_device(), &input, picture, bytes);
    statistics_compare(statistics, &input, NULL);
    float error = statistics_squared_error(statistics);
    statistics_compare(statistics, &input, &output);
    buffer_read(usual_device(), &output, gradient, bytes);
    assert_device_ok(usual_device());
    ck_assert_float_eq(statistics_squared_error(statistics), error);
    buffer_release(&input);
    buffer_release(&output);
    return error;
}

static float compare(Extent size, Pooling pooling) {
    Statistics *statistics = statistics_create(usual_device());
    float error = compare_with(statistics, size, pooling);
    statistics_destroy(&statistics);
    return error;
}

static double gradient_norm(Extent size) {
    double norm = 0;
    for (size_t i = 0; i < floats_in(size); i++)
        norm = hypot(norm, gradient[i]);
    return norm;
}

START_TEST(the_fft_matches_the_dft) {
    assert_checks_pass(fft_checks);
}

START_TEST(the_error_and_its_gradient_match_the_reference) {
    assert_checks_pass(statistics_checks);
}

START_TEST(tiny_pictures_match_the_reference) {
    static const Extent sizes[] = {{1, 1}, {1, 9}, {9, 1}, {2, 2}, {8, 8}};
    Pooling pooling = pooling_around(-100, 20, 64);
    fill(target, 1, 0, 1);
    fill(picture, 2, 0, 1);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        double expected = reference_squared_error(usual_device(), picture, target, sizes[i], pooling, 0);
        ck_assert_double_eq_tol(compare(sizes[i], pooling), expected, 1e-4 * expected);
        picture[0] += 1e-3F;
        double rise =
            reference_squared_error(usual_device(), picture, target, sizes[i], pooling, 0) - expected;
        ck_assert_double_eq_tol(gradient[0], rise / 1e-3, 0.01 * gradient_norm(sizes[i]));
    }
}

START_TEST(a_picture_has_no_error_against_itself) {
    Extent size = {75, 53};
    fill(target, 1, 0, 1);
    fill(picture, 1, 0, 1);
    ck_assert_float_eq_tol(compare(size, pooling_around(30, 20, 16)), 0, 1e-12F);
    ck_assert_double_lt(gradient_norm(size), 1e-6);
}

START_TEST(the_fourth_value_of_a_pixel_is_ignored) {
    Extent size = {20, 20};
    fill(target, 1, 0, 1);
    fill(picture, 2, 0, 1);
    float error = compare(size, pooling_around(-90, 0, 64));
    for (int i = 3; i < FLOATS; i += 4)
        target[i] = picture[i] = NAN;
    ck_assert_float_eq(compare(size, pooling_around(-90, 0, 64)), error);
    for (size_t i = 3; i < floats_in(size); i += 4)
        ck_assert_float_eq(gradient[i], 0);
}

START_TEST(flat_pictures_differ_in_mean_luminance_only) {
    Extent size = {70, 41};
    fill(target, 1, 1, 1);
    fill(picture, 1, 0.998F, 0.998F);
    double scales = (1 - (double)0.998F) / (0.3 * 0.02);
    double expected = scales * scales / STATISTICS_PER_WINDOW;
    ck_assert_double_eq_tol(compare(size, pooling_around(0, 0, 16)), expected, 1e-3 * expected);
    ck_assert(isfinite(gradient_norm(size)));
}

static float error_of_mark(Extent size, Pooling pooling, int left) {
    fill(target, 1, 0.5F, 0.5F);
    fill(picture, 1, 0.5F, 0.5F);
    for (int y = 24; y < 40; y++)
        memset(&picture[4 * (size_t)(y * size.width + left)], 0, 4 * sizeof(cl_float4));
    return compare(size, pooling);
}

/* The gaze is on the left edge, and only the right half of the picture has windows. */
START_TEST(a_mark_at_one_edge_is_not_seen_at_the_other) {
    Extent size = {256, 64};
    Pooling pooling = {.gaze_y = 32, .first_ring_px = 220, .rate = 0.5F};
    ck_assert_float_lt(error_of_mark(size, pooling, 0), 1e-3F * error_of_mark(size, pooling, size.width - 4));
}

START_TEST(a_picture_inside_the_fovea_has_no_error) {
    Extent size = {16, 16};
    fill(target, 1, 0, 1);
    fill(picture, 2, 0, 1);
    ck_assert_float_eq(compare(size, pooling_around(8, 8, 64)), 0);
    ck_assert_double_eq(gradient_norm(size), 0);
}

START_TEST(earlier_plans_leave_no_trace) {
    static const Extent sizes[] = {{150, 90}, {33, 47}, {40, 41}, {200, 3}};
    static float fresh[FLOATS];
    Statistics *reused = statistics_create(usual_device());
    fill(target, 1, 0, 1);
    fill(picture, 2, 0, 1);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        Pooling pooling = pooling_around(i % 2 ? 1e6F : 20, 10, 8);
        float error = compare(sizes[i], pooling);
        memcpy(fresh, gradient, sizeof fresh);
        ck_assert_float_gt(error, 0);
        ck_assert_float_eq(compare_with(reused, sizes[i], pooling), error);
        ck_assert_mem_eq(gradient, fresh, floats_in(sizes[i]) * sizeof(float));
    }
    statistics_destroy(&reused);
}

/* A whole window has the area rate^2 e^2 / 2 at eccentricity e, so neighbouring rings differ by a known
 * factor, and windows overlap evenly. */
START_TEST(windows_grow_with_eccentricity_and_cover_the_periphery_evenly) {
    enum { SIDE = 512, COLUMNS = SIDE / CELL_PX };
    Windows windows = windows_lay_out(usual_device(), (Extent){SIDE, SIDE}, pooling_around(256, 256, 64));
    assert_device_ok(usual_device());
    ck_assert_double_eq_tol(windows.area_shares[3 * 40] / windows.area_shares[2 * 40], exp(2 * 0.275), 0.02);
    double least = INFINITY;
    double most = 0;
    for (int cell = 0; cell < windows.by_cell.rows; cell++) {
        double cover = 0;
        for (int i = windows.by_cell.starts[cell]; i < windows.by_cell.starts[cell + 1]; i++)
            cover +=
                windows.by_cell.overlaps[i].weight * windows.area_shares[windows.by_cell.overlaps[i].index];
        double eccentricity =
            hypot(cell % COLUMNS * CELL_PX + 4 - 256, (cell - cell % COLUMNS) / 8.0 + 4 - 256);
        if (eccentricity < 32)
            ck_assert_double_eq(cover, 0);
        if (eccentricity > 70) {
            least = fmin(least, cover);
            most = fmax(most, cover);
        }
    }
    ck_assert_double_lt(most, 1.5 * least);
    windows_free(&windows);
}

START_TEST(bad_plans_and_calls_out_of_order_are_refused) {
    static const Pooling bad[] = {{.gaze_x = NAN, .first_ring_px = 50, .rate = 0.5F},
                                  {.rate = 0.5F},
                                  {.first_ring_px = 50},
                                  {.first_ring_px = 50, .rate = NAN},
                                  {.first_ring_px = 50, .rate = 0.5F, .uniform_px = -1}};
    Statistics *statistics = statistics_create(usual_device());
    Buffer empty = {0};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        statistics_plan(statistics, 8, 8, bad[i]);
        ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_ARGUMENT);
    }
    statistics_plan(statistics, 30000, 30000, pooling_around(0, 0, 64));
    ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_LIMIT);
    statistics_plan(statistics, 8, 8, pooling_around(0, 0, 4));
    statistics_compare(statistics, &empty, NULL);
    ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_ARGUMENT);
    statistics_set_target(statistics, &empty);
    ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_ARGUMENT);
    statistics_destroy(&statistics);
}

Suite *test_suite(void) {
    return suite_of(
        "statistics",
        (const TTest *[]){the_fft_matches_the_dft, the_error_and_its_gradient_match_the_reference,
                          tiny_pictures_match_the_reference, a_picture_has_no_error_against_itself,
                          the_fourth_value_of_a_pixel_is_ignored, flat_pictures_differ_in_mean_luminance_only,
                          a_mark_at_one_edge_is_not_seen_at_the_other,
                          a_picture_inside_the_fovea_has_no_error, earlier_plans_leave_no_trace,
                          windows_grow_with_eccentricity_and_cover_the_periphery_evenly,
                          bad_plans_and_calls_out_of_order_are_refused, NULL});
}
