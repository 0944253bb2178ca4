/* The library's part of the benchmark. */
#include "api/context.h"
#include "models/fgn_weights.h"
#include "reference/nn.h"
#include "support.h"

#include <math.h>

enum { WIDTH_PX = 43, HEIGHT_PX = 27, PIXELS = WIDTH_PX * HEIGHT_PX, COLOURS = 3 };

static SideeyeContext *shared_context(void) {
    return test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_BUILTIN);
}

static const char *save(Weights *weights, const char *name) {
    const char *path = scratch_path(name);
    ck_assert(!weights_write(path, weights, WEIGHTS_F32, NULL));
    weights_free(weights);
    return path;
}

START_TEST(the_peak_of_the_buffers_counts_what_is_held_at_once) {
    SideeyeContext *context = NULL;
    ck_assert(!sideeye_open(NULL, &context, NULL));
    Buffer first = {0};
    Buffer second = {0};
    buffer_reserve(context->device, &first, 100);
    buffer_reserve(context->device, &first, 300);
    buffer_reserve(context->device, &second, 50);
    buffer_release(&first);
    buffer_reserve(context->device, &second, 200);
    buffer_release(&second);
    ck_assert_uint_eq(sideeye_peak_buffer_bytes(context), 350);
    ck_assert_uint_eq(context->device->buffer_bytes, 0);
    sideeye_close(&context);
}

START_TEST(the_peak_kernel_does_the_work_that_it_claims_at_every_vector_width) {
    for (int lanes = 1; lanes <= 16; lanes *= 2) {
        SideeyeContext *context = NULL;
        ck_assert(!sideeye_open(NULL, &context, NULL));
        context->device->native_lanes = lanes;
        double flops = 0;
        SideeyeError error;
        ck_assert_msg(!sideeye_measure_peak(context, &flops, &error), "%s", error.message);
        ck_assert(flops > 0 && isfinite(flops));
        sideeye_close(&context);
    }
}

START_TEST(the_check_of_fgn_tells_its_glance_from_any_other) {
    static uint8_t before[PIXELS * COLOURS];
    static uint8_t after[PIXELS * COLOURS];
    SideeyeImage picture = {WIDTH_PX, HEIGHT_PX, before};
    SideeyeImage glance = {WIDTH_PX, HEIGHT_PX, after};
    SideeyeView view = {.x = 1, .y = 2, .fovea_px = 2.2};
    Random random = random_stream(0, 0);
    for (int i = 0; i < PIXELS * COLOURS; i++)
        before[i] = (uint8_t)random_below(&random, 256);
    Weights weights;
    ck_assert(!fgn_create_weights(12, 0, &weights, NULL));
    for (size_t i = 0; i < weights.graph.parameter_count; i++)
        weights.parameters[i] += random_between(&random, -0.02F, 0.02F); // so that the biases count too
    const char *path = save(&weights, "fgn.safetensors");
    SideeyeModel *model = NULL;
    ck_assert(!sideeye_model_open(shared_context(), path, &model, NULL));
    ck_assert(!sideeye_foveate(model, &picture, &view, &glance, NULL));
    sideeye_model_close(&model);

    SideeyeError error;
    ck_assert_msg(!sideeye_check_fgn(path, &picture, &view, &glance, &error), "%s", error.message);
    ck_assert(!fgn_create_weights(12, 1, &weights, NULL));
    ck_assert(sideeye_check_fgn(save(&weights, "other.safetensors"), &picture, &view, &glance, NULL));
    after[PIXELS * COLOURS - 1] ^= 2;
    ck_assert_int_eq(sideeye_check_fgn(path, &picture, &view, &glance, NULL), SIDEEYE_ERROR_DEVICE);
    glance.width--;
    ck_assert_int_eq(sideeye_check_fgn(path, &picture, &view, &glance, NULL), SIDEEYE_ERROR_ARGUMENT);
}

START_TEST(a_network_alone_takes_and_gives_tensors_of_its_own_shapes) {
    enum { COLUMNS = 10, ROWS = 6, IN = 3, OUT = 5, OUTPUTS = COLUMNS / 2 * (ROWS / 2) * OUT };
    static const Architecture HALVING = {
        .model = "test",
        .inputs = {{"fine", IN, 1}, {"coarse", OUT, 2}},
        .layers = {
            {.name = "out", .input = "fine", .addend = "coarse", .channels = OUT, .kernel = 3, .stride = 2}}};
    float fine[COLUMNS * ROWS * IN];
    float coarse[OUTPUTS];
    float expected[OUTPUTS];
    float actual[OUTPUTS];
    Random random = random_stream(0, 0);
    random_fill(&random, fine, sizeof fine / sizeof *fine, -1, 1);
    random_fill(&random, coarse, OUTPUTS, -1, 1);
    Weights weights;
    ck_assert(!weights_create(&HALVING, 0, &weights, NULL));
    const Node *node = weights.graph.nodes;
    Conv conv = {.spec = {IN, OUT, 3, 2, ACTIVATION_NONE, (int)node->weight.start, (int)node->bias.start},
                 .width = COLUMNS,
                 .height = ROWS};
    reference_conv(&conv, weights.parameters, fine, coarse, expected);

    SideeyeNetwork *network = NULL;
    const float *inputs[] = {fine, coarse};
    ck_assert(!sideeye_network_open(shared_context(), save(&weights, "halving.safetensors"), &network, NULL));
    ck_assert_int_eq(sideeye_network_run(network, 9, ROWS, inputs, actual, NULL), SIDEEYE_ERROR_ARGUMENT);
    ck_assert(!sideeye_network_run(network, COLUMNS, ROWS, inputs, actual, NULL));
    ck_assert_double_lt(relative_error(actual, expected, OUTPUTS), 1e-5);
    sideeye_network_close(&network);
}

Suite *test_suite(void) {
    return suite_of("measuring",
                    (const TTest *[]){the_peak_of_the_buffers_counts_what_is_held_at_once,
                                      the_peak_kernel_does_the_work_that_it_claims_at_every_vector_width,
                                      the_check_of_fgn_tells_its_glance_from_any_other,
                                      a_network_alone_takes_and_gives_tensors_of_its_own_shapes, NULL});
}
