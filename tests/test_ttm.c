#include "base/numbers.h"
#include "reference/ttm_checks.h"
#include "support.h"
#include "vision/statistics/windows.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 45, HEIGHT = 37, BYTES = 3 * WIDTH * HEIGHT };

typedef struct {
    int calls;
    double done, stop_at;
} Watcher;

static bool watch(void *user, double done) {
    Watcher *watcher = user;
    ck_assert(done > watcher->done && done <= 1);
    watcher->calls++;
    watcher->done = done;
    return done < watcher->stop_at;
}

static SideeyeModel *open_model(const char *name) {
    SideeyeModel *model = NULL;
    ck_assert_int_eq(
        sideeye_model_open(test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO), name, &model, NULL),
        SIDEEYE_OK);
    return model;
}

static SideeyeStatus foveate_noise(SideeyeModel *model, SideeyeView view, uint8_t glance[BYTES]) {
    uint8_t pixels[BYTES];
    Random random = random_stream(1, 0);
    for (int i = 0; i < BYTES; i++)
        pixels[i] = (uint8_t)random_bits(&random);
    return sideeye_foveate(model, &(SideeyeImage){WIDTH, HEIGHT, pixels}, &view,
                           &(SideeyeImage){WIDTH, HEIGHT, glance}, NULL);
}

START_TEST(kernels_match_their_twins) {
    assert_checks_pass(palette_checks);
    assert_checks_pass(synthesis_checks);
}

START_TEST(progress_runs_through_every_ring_and_a_stop_leaves_no_trace) {
    SideeyeModel *model = open_model("ttm");
    SideeyeView across_two_rings = {.x = -380, .fovea_px = 64};
    Watcher watcher = {.stop_at = INFINITY};
    SideeyeSynthesis synthesis = {.iterations = 3, .pooling_rate = 0.5, .progress = watch, .user = &watcher};
    ck_assert_int_eq(sideeye_model_set_synthesis(model, &synthesis, NULL), SIDEEYE_OK);
    uint8_t first[BYTES];
    ck_assert_int_eq(foveate_noise(model, across_two_rings, first), SIDEEYE_OK);
    ck_assert_double_eq_tol(watcher.done, 1, 1e-9);
    int all_calls = watcher.calls;

    uint8_t again[BYTES] = {0};
    watcher = (Watcher){.stop_at = 0.1};
    ck_assert_int_eq(foveate_noise(model, across_two_rings, again), SIDEEYE_STOPPED);
    ck_assert_int_lt(watcher.calls, all_calls / 2);
    ck_assert_mem_eq(again, (uint8_t[BYTES]){0}, BYTES);

    watcher = (Watcher){.stop_at = INFINITY};
    ck_assert_int_eq(foveate_noise(model, across_two_rings, again), SIDEEYE_OK);
    ck_assert_mem_eq(first, again, BYTES);
    sideeye_model_close(&model);
}

START_TEST(settings_out_of_range_or_for_another_model_are_refused) {
    static const SideeyeSynthesis bad[] = {{.iterations = 0, .pooling_rate = 0.5},
                                           {.iterations = SIDEEYE_MAX_ITERATIONS + 1, .pooling_rate = 0.5},
                                           {.iterations = 1, .pooling_rate = 0.05},
                                           {.iterations = 1, .pooling_rate = NAN}};
    static const double bad_eccentricities[] = {-1, NAN, SIDEEYE_MAX_UNIFORM_PX + 1};
    SideeyeModel *ttm = open_model("ttm");
    SideeyeModel *blur = open_model("blur");
    uint8_t glance[BYTES];
    for (int i = 0; i < COUNT_OF(bad); i++)
        ck_assert_int_eq(sideeye_model_set_synthesis(ttm, &bad[i], NULL), SIDEEYE_ERROR_ARGUMENT);
    for (int i = 0; i < COUNT_OF(bad_eccentricities); i++)
        ck_assert_int_eq(foveate_noise(ttm, (SideeyeView){.uniform_px = bad_eccentricities[i]}, glance),
                         SIDEEYE_ERROR_ARGUMENT);
    SideeyeSynthesis usual = sideeye_default_synthesis();
    ck_assert_int_eq(sideeye_model_set_synthesis(blur, &usual, NULL), SIDEEYE_ERROR_ARGUMENT);
    ck_assert_int_eq(foveate_noise(blur, (SideeyeView){.uniform_px = 100}, glance), SIDEEYE_ERROR_ARGUMENT);
    sideeye_model_close(&ttm);
    sideeye_model_close(&blur);
}

START_TEST(uniform_windows_have_one_size_and_cover_every_cell) {
    Device *device = test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
    Windows windows = windows_lay_out(device, (Extent){400, 304}, (Pooling){.rate = 0.5F, .uniform_px = 160});
    assert_device_ok(device);
    for (int cell = 0; cell < windows.by_cell.rows; cell++)
        ck_assert_int_ge(windows.by_cell.starts[cell + 1] - windows.by_cell.starts[cell], 4);
    float least_peak = 1;
    for (int window = 0; window < windows.by_window.rows; window++) {
        float peak = 0;
        for (int i = windows.by_window.starts[window]; i < windows.by_window.starts[window + 1]; i++)
            peak = fmaxf(peak, windows.by_window.overlaps[i].weight);
        least_peak = fminf(least_peak, peak);
    }
    ck_assert_float_eq_tol(CELL_PX * CELL_PX / least_peak, 80 * 40, 50); /* the area of a whole window */
    windows_free(&windows);
}

static int windows_over_cell(const Windows *windows, int cell) {
    return windows->by_cell.starts[cell + 1] - windows->by_cell.starts[cell];
}

static bool has_window(const Windows *windows, int cell, int window) {
    for (int i = windows->by_cell.starts[cell]; i < windows->by_cell.starts[cell + 1]; i++)
        if (windows->by_cell.overlaps[i].index == window)
            return true;
    return false;
}

/* A strip of one row of cells runs out from the gaze. */
START_TEST(beyond_a_stretch_only_long_windows_remain_whatever_the_fovea) {
    enum { INSIDE = 96 / CELL_PX, BEYOND = 168 / CELL_PX, FAR_BEYOND = 256 / CELL_PX };
    Device *device = test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
    for (int fovea = 0; fovea <= 70; fovea += 14) {
        Pooling pooling = pooling_around(0, CELL_PX / 2.0F, (float)fovea);
        pooling.rate = 0.25F;
        pooling.stretch = (Stretch){.start_px = 160, .length = 12, .width = 3};
        Windows windows = windows_lay_out(device, (Extent){400, CELL_PX}, pooling);
        assert_device_ok(device);
        ck_assert_int_ge(windows_over_cell(&windows, INSIDE), 4);
        ck_assert_int_ge(windows_over_cell(&windows, BEYOND), 4);
        for (int i = windows.by_cell.starts[BEYOND]; i < windows.by_cell.starts[BEYOND + 1]; i++) {
            ck_assert(has_window(&windows, FAR_BEYOND, windows.by_cell.overlaps[i].index));
            ck_assert(!has_window(&windows, INSIDE, windows.by_cell.overlaps[i].index));
        }
        windows_free(&windows);
    }
}

Suite *test_suite(void) {
    return suite_of("ttm",
                    (const TTest *[]){kernels_match_their_twins,
                                      progress_runs_through_every_ring_and_a_stop_leaves_no_trace,
                                      settings_out_of_range_or_for_another_model_are_refused,
                                      uniform_windows_have_one_size_and_cover_every_cell,
                                      beyond_a_stretch_only_long_windows_remain_whatever_the_fovea, NULL});
}
