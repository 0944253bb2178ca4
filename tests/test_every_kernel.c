/* Launches every kernel in every variant, on so little data that a simulator can follow. .ci/devices runs
 * this under Oclgrind, a variant at a time: CK_RUN_CASE names it. */
#include "api/context.h"
#include "base/embedded.h"
#include "base/numbers.h"
#include "device/launch.h"
#include "device/program.h"
#include "models/refiner.h"
#include "reference/fgn.h"
#include "reference/fourier.h"
#include "reference/loss_checks.h"
#include "reference/nn.h"
#include "reference/statistics.h"
#include "reference/ttm_checks.h"
#include "reference/view_checks.h"
#include "support.h"
#include "vision/acuity.h"
#include "vision/rings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double TOLERANCE = 1e-4;

static const Ring RING = {.width = 48,
                          .height = 32,
                          .real_width = 45,
                          .real_height = 31,
                          .picture_width = 45,
                          .picture_height = 31,
                          .gaze_x = -160,
                          .fovea = 30,
                          .pixels_per_degree = 150};

/* With the choices of the host that go with the shape. */
static Device *open_variant(SideeyeKernels kernels) {
    Device *device = test_device(kernels, SIDEEYE_GEMM_BUILTIN);
    device->info.is_gpu = device->gpu_shape;
    return device;
}

static void assert_close(Device *device, const char *name, double error, double tolerance) {
    assert_device_ok(device);
    ck_assert_msg(error <= tolerance, "%s: error %g", name, error);
}

/* All of a table if `name` is NULL. */
static void run_checks(Device *device, const KernelCheck *table, const char *name) {
    for (const KernelCheck *check = table; check->name; check++) {
        Random random = random_stream(0, 0);
        if (!name || strcmp(name, check->name) == 0)
            assert_close(device, check->name, check->run(device, &random), check->tolerance);
    }
}

static void run_convolution(Device *device, ConvCase shape, bool backward) {
    Random random = random_stream(0, 0);
    assert_close(device, "convolution", conv_case_error(device, &random, shape, backward), TOLERANCE);
}

static void run_convolutions(Device *device) {
    const ConvCase strided = {3, 18, 3, 2, 23, 25};
    const ConvCase winograd = {16, 17, 3, 1, 9, 11};
    const ConvCase pointwise = {128, 129, 1, 1, 3, 3};
    const ConvCase fourier = {1, 2, 7, 1, 5, 5};
    run_convolution(device, strided, false);
    run_convolution(device, strided, true);
    run_convolution(device, winograd, false);
    run_convolution(device, pointwise, false);
    run_convolution(device, fourier, false);
}

static void run_around_clblast(Device *device) {
    device->settings.gemm = SIDEEYE_GEMM_CLBLAST;
    run_convolution(device, (ConvCase){3, 5, 3, 1, 5, 5}, false);
    run_convolution(device, (ConvCase){128, 128, 1, 1, 3, 3}, false);
    device->settings.gemm = SIDEEYE_GEMM_BUILTIN;
}

static void assert_finite(Device *device, const Buffer *buffer, size_t bytes) {
    float *values = malloc(bytes);
    ck_assert_ptr_nonnull(values);
    buffer_read(device, buffer, values, bytes);
    assert_device_ok(device);
    ck_assert_double_finite(relative_error(values, values, bytes / sizeof *values));
    free(values);
}

static Buffer random_window(Device *device, const Ring *ring) {
    Random random = random_stream(0, 0);
    Buffer window = {0};
    free(random_colours(device, &random, ring, &window));
    return window;
}

static void run_disarray_and_acuity(Device *device) {
    Disarray disarray = {0};
    Buffer window = random_window(device, &RING);
    disarray_shuffle(device, &disarray, &RING, &window);
    acuity_blur(device, &RING, &disarray.shuffled, &window);
    assert_finite(device, &disarray.shuffled, ring_window_bytes(&RING));
    disarray_release(&disarray);
    buffer_release(&window);
}

static void run_refiner(Device *device) {
    Ring ring = RING;
    ring.width = ring.real_width = ring.height = ring.real_height = RING_SIZE_STEP_PX;
    Weights weights;
    Refiner refiner = {0};
    Buffer window = random_window(device, &ring);
    ck_assert(!refiner_create_weights(0, &weights, NULL));
    refiner_open(device, &refiner, &weights, "seeded weights");
    assert_device_ok(device);
    refiner_forward(device, &refiner, &ring, &window, NETWORK_TRAINING);
    refiner_backward(device, &refiner, &ring, &window, 1);
    assert_finite(device, network_gradients(refiner.network), weights.graph.parameter_count * sizeof(float));
    refiner_close(&refiner);
    weights_free(&weights);
    buffer_release(&window);
}

static void run_fgn(Device *device) {
    Ring ring = fgn_window(&(SideeyeView){.fovea_px = 2}, 0, 0, 5, 3);
    Random random = random_stream(0, 0);
    Weights weights = lively_fgn_weights(device, &random, FGN_MIN_WIDTH);
    Fgn fgn = {0};
    Picture glance = {0};
    Buffer window = random_window(device, &ring);
    fgn_open(device, &fgn, &weights, "seeded weights");
    assert_device_ok(device);
    fgn_forward(device, &fgn, &ring, &window, NETWORK_TRAINING);
    picture_resize(device, &glance, ring.width, ring.height);
    fgn_store(device, &fgn, &ring, &ring, &window, &glance);
    fgn_backward(device, &fgn, &ring, &window, 1);
    assert_finite(device, network_gradients(fgn.network), weights.graph.parameter_count * sizeof(float));
    fgn_close(&fgn);
    weights_free(&weights);
    buffer_release(&glance.pixels);
    buffer_release(&window);
}

static void run_peak(Device *device) {
    Buffer sums = {0};
    buffer_zero(device, &sums, sizeof(cl_float16));
    LAUNCH(device, "peak/multiply_add", grid_groups(1, 1, 1, 1, 1), MEMORY(&sums), FLOAT(1), FLOAT(1),
           INT(1));
    assert_finite(device, &sums, sizeof(cl_float16));
    buffer_release(&sums);
}

static void run_all_but_whole_networks(Device *device) {
    const KernelCheck *const tables[] = {picture_checks, projection_checks, palette_checks, synthesis_checks};
    for (int i = 0; i < COUNT_OF(tables); i++)
        run_checks(device, tables[i], NULL);
    run_checks(device, fft_checks, "inverse FFT");
    run_checks(device, nn_checks, "modulation and its gradients");
    run_checks(device, nn_checks, "Adam");
    run_checks(device, loss_checks, "cosine basis");
    run_checks(device, loss_checks, "pixel loss");
    Random random = random_stream(0, 0);
    assert_close(device, "statistics", statistics_gradient_error(device, &random, 2), TOLERANCE);
    run_convolutions(device);
    run_around_clblast(device);
    run_disarray_and_acuity(device);
    run_peak(device);
}

static bool was_launched(const Device *device, const char *folder, const char *name) {
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (int i = 0; i < device->kernel_count; i++)
        if (strcmp(device->kernels[i].path, path) == 0)
            return true;
    return false;
}

/* The kernels around those networks have only one shape. */
static void assert_all_launched(Device *device, bool with_whole_networks) {
    for (const EmbeddedFile *file = embedded_kernels; file->path; file++) {
        char folder[32];
        char names[2048] = "";
        ck_assert_int_eq(sscanf(file->path, "cl/%31[^/]", folder), 1);
        if (strcmp(folder, "common") == 0)
            continue;
        ck_assert(!clGetProgramInfo(program_find(device, folder), CL_PROGRAM_KERNEL_NAMES, sizeof names,
                                    names, NULL));
        char *rest = NULL;
        for (char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
            if (with_whole_networks || !(strstr(name, "refiner_") || strstr(name, "fgn_")))
                ck_assert_msg(was_launched(device, folder, name), "nothing here launches %s/%s", folder,
                              name);
    }
}

START_TEST(in_the_gpu_shape) {
    Device *device = open_variant(SIDEEYE_KERNELS_GPU);
    run_all_but_whole_networks(device);
    assert_all_launched(device, false);
}

START_TEST(in_the_narrow_shape) {
    Device *device = open_variant(SIDEEYE_KERNELS_NARROW);
    run_all_but_whole_networks(device);
    run_refiner(device);
    run_fgn(device);
    assert_all_launched(device, true);
}

START_TEST(in_the_wide_shape_where_it_differs) {
    Device *device = open_variant(SIDEEYE_KERNELS_WIDE);
    run_convolutions(device);
    run_peak(device);
}

static void add_variant(Suite *suite, const char *name, const TTest *test) {
    TCase *variant = tcase_create(name);
    tcase_add_test(variant, test);
    suite_add_tcase(suite, variant);
}

Suite *test_suite(void) {
    Suite *suite = suite_create("every kernel");
    add_variant(suite, "gpu", in_the_gpu_shape);
    add_variant(suite, "narrow", in_the_narrow_shape);
    add_variant(suite, "wide", in_the_wide_shape_where_it_differs);
    return suite;
}
