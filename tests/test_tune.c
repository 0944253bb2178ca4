#include "device/cache.h"
#include "support.h"
#include "tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NARROW_WIDTH = 9, WIDTH_PX = 61, HEIGHT_PX = 35 };

static const StoredTuning UNTUNED = {0};
static const StoredTuning TUNED = {
    .winners = {[CONV_SMALL] = SIDEEYE_GEMM_CLBLAST, [CONV_LARGE] = SIDEEYE_GEMM_BUILTIN},
    .tile_batches =
        {[SIDEEYE_GEMM_BUILTIN] = {[CONV_LARGE] = 5}, [SIDEEYE_GEMM_CLBLAST] = {[CONV_LARGE] = 7}},
    .clblast = {{"MWG", 32}}};

/* The driver has chosen its own cache by the time that ours moves. */
static Device *open_device(SideeyeGemm gemm) {
    SideeyeSettings settings = {.device = SIDEEYE_DEFAULT_DEVICE, .gemm = gemm};
    Device *device = NULL;
    ck_assert(!device_open(&settings, &device, NULL));
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    return device;
}

static void assert_stored(const Device *device, const StoredTuning *expected) {
    StoredTuning stored = stored_tuning_read(device);
    ck_assert_mem_eq(&stored, expected, sizeof stored);
}

START_TEST(an_entry_serves_only_its_kernel_shape_and_its_kernels) {
    Device *device = open_device(SIDEEYE_GEMM_AUTO);
    device->gpu_shape = false;
    ck_assert(stored_tuning_write(device, &TUNED));
    assert_stored(device, &TUNED);
    device->gpu_shape = true;
    assert_stored(device, &UNTUNED);
    device->gpu_shape = false;

    Bytes entry;
    ck_assert(cache_read(device, "tuning-cpu-shape", &entry));
    ck_assert(cache_write(device, "tuning-cpu-shape", (Bytes){entry.data, entry.size - 1}));
    assert_stored(device, &UNTUNED);
    entry.data[0]++; // the stamp of the kernels
    ck_assert(cache_write(device, "tuning-cpu-shape", entry));
    assert_stored(device, &UNTUNED);
    free(entry.data);

    const StoredTuning impossible[] = {{.winners = {(SideeyeGemm)GEMM_CHOICES}},
                                       {.tile_batches = {{MAX_TILE_BATCH + 1}}},
                                       {.clblast = {{{'n', 'o', ' ', 'e', 'n', 'd', '.', '.'}, 1}}}};
    for (size_t i = 0; i < sizeof impossible / sizeof *impossible; i++) {
        ck_assert(stored_tuning_write(device, &impossible[i]));
        assert_stored(device, &UNTUNED);
    }
    device_close(&device);
}

START_TEST(a_chosen_back_end_gets_its_own_batch) {
    ck_assert_int_eq(stored_tuning_for(&TUNED, SIDEEYE_GEMM_AUTO).tile_batch, 5);
    ck_assert_int_eq(stored_tuning_for(&TUNED, SIDEEYE_GEMM_CLBLAST).tile_batch, 7);
}

static void count_passes(void *user, const SideeyeCandidate *candidate) {
    ck_assert(candidate->fault ? isinf(candidate->seconds) : candidate->seconds > 0);
    *(int *)user += !candidate->fault;
}

START_TEST(only_candidates_with_the_right_picture_can_win) {
    Device *device = open_device(SIDEEYE_GEMM_BUILTIN);
    Trials trials;
    ck_assert(!trials_open(device, &fgn_model, NARROW_WIDTH, WIDTH_PX, HEIGHT_PX, &trials, NULL));
    int passes = 0;
    SideeyeTuning request = {.report = count_passes, .user = &passes};
    StoredTuning stored = TUNED;
    ck_assert(!tune_search(&trials, &request, &stored, NULL));
    ck_assert_int_gt(passes, 1);
    ck_assert_int_eq(stored.winners[CONV_LARGE_THIN], SIDEEYE_GEMM_BUILTIN);
    ck_assert_int_ne(stored.tile_batches[SIDEEYE_GEMM_BUILTIN][CONV_LARGE], 5);
    // What belongs to the other model and the other back end stays.
    ck_assert_int_eq(stored.winners[CONV_SMALL], SIDEEYE_GEMM_CLBLAST);
    ck_assert_mem_eq(stored.clblast, TUNED.clblast, sizeof stored.clblast);

    trials.trusted.pixels[WIDTH_PX * HEIGHT_PX] ^= 4;
    passes = 0;
    stored = TUNED;
    ck_assert_int_eq(tune_search(&trials, &request, &stored, NULL), SIDEEYE_ERROR_DEVICE);
    ck_assert_int_eq(passes, 0);
    ck_assert_mem_eq(&stored, &TUNED, sizeof stored);
    trials_close(&trials);
    device_close(&device);
}

START_TEST(parameters_that_clblast_refuses_do_not_spoil_the_next_candidate) {
    Device *device = open_device(SIDEEYE_GEMM_AUTO);
    Trials trials;
    ck_assert(!trials_open(device, &fgn_model, NARROW_WIDTH, WIDTH_PX, HEIGHT_PX, &trials, NULL));
    double seconds[CONV_CLASS_COUNT];
    ck_assert(trial_run(&trials, SIDEEYE_GEMM_CLBLAST, &(Tuning){.clblast = {{"NONE", 1}}}, seconds, NULL));
    SideeyeError error;
    ck_assert_msg(!trial_run(&trials, SIDEEYE_GEMM_CLBLAST, &(Tuning){0}, seconds, &error), "%s",
                  error.message);
    trials_close(&trials);
    device_close(&device);
}

Suite *test_suite(void) {
    return suite_of("tune",
                    (const TTest *[]){an_entry_serves_only_its_kernel_shape_and_its_kernels,
                                      a_chosen_back_end_gets_its_own_batch,
                                      only_candidates_with_the_right_picture_can_win,
                                      parameters_that_clblast_refuses_do_not_spoil_the_next_candidate, NULL});
}
