#include "api/context.h"
#include "base/numbers.h"
#include "reference/fgn.h"
#include "support.h"
#include "support_nn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const SideeyeView VIEW = {.x = 11, .y = 7.5, .fovea_px = 5};

static SideeyeContext *context(void) {
    return test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
}

/* ---- Windows ---- */

/* A pass each way over seeded colours, under a loss that is linear in the result. */
typedef struct {
    Ring window;
    size_t count;
    float *colours, *slopes, *seen, *gradients;
} Pass;

static Pass run_pass(Device *device, const Weights *weights, int width, int height) {
    Random random = random_stream(3, 0);
    Pass pass = {.window = fgn_window(&VIEW, 0, 0, width, height),
                 .count = 4 * (size_t)width * (size_t)height};
    Buffer colours = {0};
    Buffer slopes = {0};
    pass.colours = random_colours(device, &random, &pass.window, &colours);
    pass.slopes = random_values(device, &random, &slopes, pass.count);
    pass.seen = calloc(pass.count, sizeof(float));
    pass.gradients = calloc(weights->graph.parameter_count, sizeof(float));
    Fgn fgn = {0};
    fgn_open(device, &fgn, weights, "weights");
    assert_device_ok(device);
    fgn_forward(device, &fgn, &pass.window, &colours, NETWORK_TRAINING);
    fgn_backward(device, &fgn, &pass.window, &slopes, 0.5F);
    fgn_backward(device, &fgn, &pass.window, &slopes, 0.5F);
    buffer_read(device, &fgn.seen, pass.seen, pass.count * sizeof(float));
    buffer_read(device, network_gradients(fgn.network), pass.gradients,
                weights->graph.parameter_count * sizeof(float));
    assert_device_ok(device);
    fgn_close(&fgn);
    buffer_release(&colours);
    buffer_release(&slopes);
    return pass;
}

static void free_pass(Pass *pass) {
    free(pass->colours);
    free(pass->slopes);
    free(pass->seen);
    free(pass->gradients);
}

static double loss_after_nudge(Device *device, Weights *weights, const Pass *pass, size_t parameter,
                               float nudge) {
    float kept = weights->parameters[parameter];
    weights->parameters[parameter] += nudge;
    float *seen = reference_fgn(device, weights, &pass->window, pass->colours);
    weights->parameters[parameter] = kept;
    double loss = 0;
    for (size_t i = 0; i < pass->count; i++)
        loss += (double)pass->slopes[i] * seen[i];
    free(seen);
    return loss;
}

static double check_gradients(Device *device, Random *random) {
    const float nudge = 2e-3F;
    Weights weights = lively_fgn_weights(device, random, 9);
    weights_scale_layer(&weights, "conv4", 0.3F); // so that no colour is clipped
    Pass pass = run_pass(device, &weights, 27, 11);
    double worst = 0;
    for (int i = 0; i < 2 * weights.graph.layer_count; i++) {
        ParameterView view = i % 2 ? weights.graph.nodes[i / 2].bias : weights.graph.nodes[i / 2].weight;
        size_t parameter = view.start + (size_t)random_below(random, (int)view.count);
        double rise = loss_after_nudge(device, &weights, &pass, parameter, nudge) -
                      loss_after_nudge(device, &weights, &pass, parameter, -nudge);
        double gradient = pass.gradients[parameter];
        worst = fmax(worst, fabs(rise / (2 * nudge) - gradient) / (0.1 + fabs(gradient)));
    }
    free_pass(&pass);
    weights_free(&weights);
    return worst;
}

/* A small limit on buffers splits the filters' spectra, and a small batch splits the tiles. */
static double check_splitting(Device *device, Random *random) {
    Weights weights = lively_fgn_weights(device, random, 64);
    Pass whole = run_pass(device, &weights, 53, 29);
    size_t limit = device->max_buffer_bytes;
    device->max_buffer_bytes = 32 << 20;
    device->tuning.tile_batch = device->tuning.thin_tile_batch = 4;
    Pass split = run_pass(device, &weights, 53, 29);
    device->tuning.tile_batch = device->tuning.thin_tile_batch = 0;
    device->max_buffer_bytes = limit;
    double error = fmax(relative_error(split.seen, whole.seen, whole.count),
                        relative_error(split.gradients, whole.gradients, weights.graph.parameter_count));
    free_pass(&whole);
    free_pass(&split);
    weights_free(&weights);
    return error;
}

START_TEST(the_network_matches_plain_c) {
    assert_checks_pass(fgn_checks);
}

START_TEST(gradients_match_finite_differences) {
    assert_checks_pass((KernelCheck[]){{"gradients", check_gradients, 5e-3, true}, {0}});
}

START_TEST(splitting_spectra_and_tiles_changes_nothing) {
    Random random = random_stream(0, 0);
    ck_assert_double_lt(check_splitting(test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_BUILTIN), &random),
                        1e-5);
    ck_assert_double_lt(check_splitting(test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_CLBLAST), &random),
                        1e-5);
}

static double last_unit_gradient(const Weights *weights, const Pass *pass, int layer) {
    ParameterView bias = weights->graph.nodes[layer].bias;
    return fabsf(pass->gradients[bias.start + bias.count - 1]);
}

START_TEST(widening_keeps_the_function_and_the_new_units_learn) {
    Device *device = context()->device;
    Random random = random_stream(0, 0);
    Weights narrow = lively_fgn_weights(device, &random, 4);
    Weights wide;
    ck_assert_int_eq(fgn_widen_weights(&narrow, "narrow", 3, 1, &wide, NULL), SIDEEYE_ERROR_ARGUMENT);
    ck_assert(!fgn_widen_weights(&narrow, "narrow", 11, 1, &wide, NULL));
    Pass before = run_pass(device, &narrow, 31, 23);
    Pass after = run_pass(device, &wide, 31, 23);
    ck_assert_double_lt(relative_error(after.seen, before.seen, before.count), 1e-5);
    for (size_t i = 0; i < wide.graph.parameter_count; i++)
        wide.parameters[i] -= 1e-3F * after.gradients[i];
    Pass later = run_pass(device, &wide, 31, 23);
    for (int layer = FGN_BIAS1; layer <= FGN_CONV3; layer++)
        ck_assert_double_gt(last_unit_gradient(&wide, &later, layer), 1e-4);
    free_pass(&before);
    free_pass(&after);
    free_pass(&later);
    weights_free(&narrow);
    weights_free(&wide);
}

/* ---- The model ---- */

static SideeyeModel *open_saved(const Weights *weights) {
    SideeyeModel *model = NULL;
    ck_assert(!weights_write(scratch_path("fgn"), weights, WEIGHTS_F32, NULL));
    ck_assert(!sideeye_model_open(context(), scratch_path("fgn"), &model, NULL));
    return model;
}

/* Against the plain network on the whole picture, in levels. The fovea must be exact. */
static void assert_glance_is_right(SideeyeModel *model, const Weights *weights, int width, int height) {
    Ring window = fgn_window(&VIEW, 0, 0, width, height);
    size_t count = 3 * (size_t)width * (size_t)height;
    SideeyeImage image;
    ck_assert(!sideeye_image_create(width, height, &image, NULL));
    float *colours = calloc(count / 3 * 4, sizeof(float));
    Random random = random_stream(5, 0);
    for (size_t i = 0; i < count; i++) {
        image.pixels[i] = (uint8_t)random_below(&random, 256);
        colours[i / 3 * 4 + i % 3] = (float)image.pixels[i] / 255;
    }
    float *expected = reference_fgn(context()->device, weights, &window, colours);
    ck_assert(!sideeye_foveate(model, &image, &VIEW, &image, NULL));
    double worst = 0;
    for (int i = 0; i < (int)count; i++) {
        int y = i / 3 / width;
        bool in_fovea = hypot(i / 3 % width + 0.5 - VIEW.x, y + 0.5 - VIEW.y) <= VIEW.fovea_px;
        worst =
            fmax(worst, fabs(image.pixels[i] - 255.0 * (in_fovea ? colours : expected)[i / 3 * 4 + i % 3]));
    }
    ck_assert_msg(worst < 0.51, "%dx%d is %g levels off", width, height, worst);
    free(expected);
    free(colours);
    sideeye_image_free(&image);
}

START_TEST(a_glance_does_not_depend_on_windows_or_bands) {
    static const int SIZES[][2] = {{1, 1}, {25, 100}, {24, 101}, {3, 104}, {801, 9}, {2, 1601}, {37, 29}};
    Device *device = context()->device;
    Random random = random_stream(0, 0);
    Weights weights = lively_fgn_weights(device, &random, 5);
    SideeyeModel *model = open_saved(&weights);
    for (int i = 0; i < COUNT_OF(SIZES); i++)
        assert_glance_is_right(model, &weights, SIZES[i][0], SIZES[i][1]);
    uint64_t memory_bytes = device->info.memory_bytes;
    device->info.memory_bytes = 1 << 30;
    device->tuning.tile_batch = device->tuning.thin_tile_batch = 1;
    assert_glance_is_right(model, &weights, 203, 79);
    device->tuning.tile_batch = device->tuning.thin_tile_batch = 0;
    device->info.memory_bytes = memory_bytes;
    sideeye_model_close(&model);
    weights_free(&weights);
}

START_TEST(a_model_counts_its_work_and_times_its_layers) {
    Random random = random_stream(0, 0);
    Weights weights = lively_fgn_weights(context()->device, &random, 16);
    SideeyeModel *model = open_saved(&weights);
    ck_assert_str_eq(sideeye_model_name(model), "fgn");
    sideeye_time_stages(context(), true);
    assert_glance_is_right(model, &weights, 25, 17);
    SideeyeStage stages[8];
    ck_assert_int_eq(sideeye_stages(context(), stages, COUNT_OF(stages)), 8);
    ck_assert_str_eq(stages[2].name, "conv1");
    ck_assert_str_eq(stages[5].name, "conv4");
    sideeye_time_stages(context(), false);
    SideeyeWork work = sideeye_model_work(model);
    ck_assert_double_eq(work.direct,
                        25 * 17 * (256 * 4 * 16 + 64 * 16 * 32 + 32 * 32 + 64 * 32 * 3 + 5 * 16));
    ck_assert_double_eq(work.executed, 512 * (2 * 4 * 4 * 16 + 3 * 16 * 32 + 4 * 32 * 3) + 25 * 17 * 32 * 32);
    sideeye_model_close(&model);
    weights_free(&weights);
}

START_TEST(the_shipped_weights_have_the_papers_size) {
    Weights weights;
    ck_assert(!weights_read(SOURCE_ROOT "/weights/fgn.safetensors", &weights, NULL));
    const Node *nodes = weights.graph.nodes;
    ck_assert_uint_eq(nodes[FGN_CONV1].weight.count, 256UL * 16 * 16 * 4);
    ck_assert_uint_eq(nodes[FGN_CONV2].weight.count, 512UL * 8 * 8 * 256);
    ck_assert_uint_eq(nodes[FGN_CONV3].weight.count, 512UL * 512);
    ck_assert_uint_eq(nodes[FGN_CONV4].weight.count, 3UL * 8 * 8 * 512);
    weights_free(&weights);
}

static void assert_refused(const char *name, SideeyeStatus status, const char *words) {
    SideeyeModel *model = NULL;
    SideeyeError error;
    ck_assert_int_eq(sideeye_model_open(context(), name, &model, &error), status);
    ck_assert_msg(!model && strstr(error.message, words), "%s", error.message);
}

START_TEST(what_is_not_an_fgn_is_refused) {
    assert_refused("fgn", SIDEEYE_ERROR_FILE, "beside the library"); // which a test program is not
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 0);
    ck_assert(!weights_write(scratch_path("other"), &weights, WEIGHTS_F32, NULL));
    assert_refused(scratch_path("other"), SIDEEYE_ERROR_FORMAT, "\"sample\"");
    memcpy(weights.architecture.model, FGN_MODEL, sizeof FGN_MODEL);
    ck_assert(!weights_write(scratch_path("other"), &weights, WEIGHTS_F32, NULL));
    assert_refused(scratch_path("other"), SIDEEYE_ERROR_FORMAT, "the model fgn");

    Network *network = network_open(context()->device, &weights);
    network_plan(network, 8, 8, NETWORK_BANDED);
    network_forward(network);
    ck_assert_int_eq(device_finish(context()->device, NULL), SIDEEYE_ERROR_ARGUMENT);
    network_close(&network);
    weights_free(&weights);
    ck_assert_int_eq(fgn_create_weights(FGN_MAX_WIDTH + 1, 0, &weights, NULL), SIDEEYE_ERROR_ARGUMENT);
}

Suite *test_suite(void) {
    return suite_of("fgn", (const TTest *[]){the_network_matches_plain_c, gradients_match_finite_differences,
                                             splitting_spectra_and_tiles_changes_nothing,
                                             widening_keeps_the_function_and_the_new_units_learn,
                                             a_glance_does_not_depend_on_windows_or_bands,
                                             a_model_counts_its_work_and_times_its_layers,
                                             the_shipped_weights_have_the_papers_size,
                                             what_is_not_an_fgn_is_refused, NULL});
}
