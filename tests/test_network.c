#include "base/numbers.h"
#include "device/stopwatch.h"
#include "reference/nn.h"
#include "support.h"
#include "support_nn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 10, HEIGHT = 6, OUTPUT_COUNT = WIDTH * HEIGHT * 3 };

static TensorSize size_of(const Graph *graph, int tensor, int width, int height) {
    TensorShape shape = graph->tensors[tensor];
    return (TensorSize){width / shape.stride, height / shape.stride, shape.channels};
}

/* Input `index` is the same whenever it is drawn. */
static float *draw_input(Device *on, const Graph *graph, int index, int width, int height, Buffer *buffer) {
    Random random = random_stream(7, (uint64_t)index);
    return random_values(on, &random, buffer, tensor_count(size_of(graph, index, width, height)));
}

static void run_forward(Device *on, Network *network, int width, int height, NetworkMode mode) {
    network_plan(network, width, height, mode);
    for (int i = 0; i < network_graph(network)->input_count; i++)
        free(draw_input(on, network_graph(network), i, width, height, network_input(network, i)));
    network_forward(network);
}

/* The caller frees the output. */
static float *reference_forward(const Weights *weights, int width, int height) {
    const Graph *graph = &weights->graph;
    float *values[NN_MAX_TENSORS] = {NULL};
    for (int i = 0; i < graph->input_count; i++)
        values[i] = draw_input(usual_device(), graph, i, width, height, NULL);
    for (int i = 0; i < graph->layer_count; i++) {
        const Layer *layer = &weights->architecture.layers[i];
        const Node *node = &graph->nodes[i];
        TensorSize size = size_of(graph, node->input, width, height);
        const float *operand = node->operand == NN_NO_TENSOR ? NULL : values[node->operand];
        values[node->output] =
            calloc(tensor_count(size_of(graph, node->output, width, height)), sizeof(float));
        Conv conv = {.spec = {size.channels, layer->channels, layer->kernel, layer->stride, layer->activation,
                              (int)node->weight.start, (int)node->bias.start},
                     .width = size.width,
                     .height = size.height};
        if (layer->op == LAYER_CONV)
            reference_conv(&conv, weights->parameters, values[node->input], operand, values[node->output]);
        else
            reference_modulate(size, values[node->input], operand, values[node->output]);
    }
    int last = graph->input_count + graph->layer_count - 1;
    for (int i = 0; i < last; i++)
        free(values[i]);
    return values[last];
}

static double forward_error(Device *on, Network *network, const Weights *weights, int width, int height,
                            NetworkMode mode) {
    run_forward(on, network, width, height, mode);
    float *expected = reference_forward(weights, width, height);
    double error = buffer_error(on, network_output(network), expected, (size_t)width * (size_t)height * 3);
    free(expected);
    return error;
}

static double check_forward(Device *on, Random *random) {
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, random_bits(random));
    Network *network = network_open(on, &weights);
    double worst = 0;
    for (int i = 0; i < 4; i++) {
        int width = 2 + 2 * random_below(random, 15);
        int height = 2 + 2 * random_below(random, 15);
        worst = fmax(worst, forward_error(on, network, &weights, width, height,
                                          i % 2 ? NETWORK_TRAINING : NETWORK_INFERENCE));
    }
    network_close(&network);
    weights_free(&weights);
    return worst;
}

static double loss_after_nudge(Weights *weights, size_t parameter, float nudge, const float *slopes) {
    float kept = weights->parameters[parameter];
    weights->parameters[parameter] += nudge;
    float *output = reference_forward(weights, WIDTH, HEIGHT);
    weights->parameters[parameter] = kept;
    double loss = 0;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        loss += (double)slopes[i] * output[i];
    free(output);
    return loss;
}

/* A nudge that crosses a kink of the leaky activation spoils its difference, so the best of three counts. */
static double difference_error(Weights *weights, size_t parameter, const float *slopes, double gradient) {
    static const float NUDGES[] = {3e-3F, 1e-3F, 2e-4F};
    double best = INFINITY;
    for (int i = 0; i < COUNT_OF(NUDGES); i++) {
        double rise = loss_after_nudge(weights, parameter, NUDGES[i], slopes) -
                      loss_after_nudge(weights, parameter, -NUDGES[i], slopes);
        best = fmin(best, fabs(rise / (2 * NUDGES[i]) - gradient) / (1 + fabs(gradient)));
    }
    return best;
}

/* The loss is linear in the output. Two passes back must leave twice its gradient. */
static double check_gradients(Device *on, Random *random) {
    enum { PASSES = 2, SAMPLES = 2 };
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, random_bits(random));
    Network *network = network_open(on, &weights);
    Buffer output_gradient = {0};
    float *slopes = random_values(on, random, &output_gradient, OUTPUT_COUNT);
    float *gradients = calloc(weights.graph.parameter_count, sizeof(float));
    for (int pass = 0; pass < PASSES; pass++) {
        run_forward(on, network, WIDTH, HEIGHT, NETWORK_TRAINING);
        network_backward(network, &output_gradient);
    }
    buffer_read(on, network_gradients(network), gradients, weights.graph.parameter_count * sizeof(float));
    assert_device_ok(on);
    double worst = 0;
    for (int i = 0; i < weights.graph.layer_count * 2 * SAMPLES; i++) {
        const Node *node = &weights.graph.nodes[i / (2 * SAMPLES)];
        ParameterView view = i % 2 ? node->bias : node->weight;
        if (!view.count)
            continue;
        size_t parameter = view.start + (size_t)random_below(random, (int)view.count);
        worst = fmax(worst, difference_error(&weights, parameter, slopes, gradients[parameter] / PASSES));
    }
    free(gradients);
    free(slopes);
    buffer_release(&output_gradient);
    network_close(&network);
    weights_free(&weights);
    return worst;
}

START_TEST(a_network_matches_plain_c_as_its_size_and_mode_change) {
    assert_checks_pass((KernelCheck[]){{"forward", check_forward, 1e-4, false}, {0}});
}

START_TEST(gradients_match_finite_differences) {
    assert_checks_pass((KernelCheck[]){{"gradients", check_gradients, 5e-3, true}, {0}});
}

START_TEST(a_smaller_plan_keeps_its_buffers_and_each_layer_is_a_lap) {
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Network *network = network_open(usual_device(), &weights);
    network_plan(network, 2 * WIDTH, 2 * HEIGHT, NETWORK_INFERENCE);
    Buffer before = *network_output(network);
    usual_device()->stopwatch = (Stopwatch){.on = true};
    run_forward(usual_device(), network, WIDTH, HEIGHT, NETWORK_INFERENCE);
    usual_device()->stopwatch.on = false;
    assert_device_ok(usual_device());
    ck_assert(network_output(network)->memory == before.memory &&
              network_output(network)->capacity == before.capacity);
    ck_assert_int_eq(usual_device()->stopwatch.count, weights.graph.layer_count);
    ck_assert_str_eq(usual_device()->stopwatch.stages[1].name, "residual");
    ck_assert_double_eq(network_multiply_adds(network, 2, 2),
                        4 * (27 * 16 + 144 * 16 + 48 + 48 * 3) + 10 + 60 + 270);
    network_close(&network);
    weights_free(&weights);
}

START_TEST(bad_plans_are_refused) {
    static const struct {
        int width, height;
        SideeyeStatus status;
    } PLANS[] = {{9, 6, SIDEEYE_ERROR_ARGUMENT},
                 {0, 6, SIDEEYE_ERROR_ARGUMENT},
                 {-2, -2, SIDEEYE_ERROR_ARGUMENT},
                 {20000, 20000, SIDEEYE_ERROR_LIMIT},
                 {1 << 30, 1 << 30, SIDEEYE_ERROR_LIMIT}};
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Network *network = network_open(usual_device(), &weights);
    for (int i = 0; i < COUNT_OF(PLANS); i++) {
        network_plan(network, PLANS[i].width, PLANS[i].height, NETWORK_TRAINING);
        ck_assert_int_eq(device_finish(usual_device(), NULL), PLANS[i].status);
        network_forward(network);
        ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_ARGUMENT);
    }
    run_forward(usual_device(), network, WIDTH, HEIGHT, NETWORK_INFERENCE);
    assert_device_ok(usual_device());
    network_backward(network, network_output(network));
    ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_ARGUMENT);
    network_close(&network);
    weights_free(&weights);
}

/* Pulls the output towards zero, and returns its sum of squares before the last step. */
static double train(Network *network, Adam *adam, int steps) {
    float output[OUTPUT_COUNT] = {0};
    for (int step = 0; step < steps; step++) {
        network_zero_gradients(network);
        run_forward(usual_device(), network, WIDTH, HEIGHT, NETWORK_TRAINING);
        buffer_read(usual_device(), network_output(network), output, sizeof output);
        network_backward(network, network_output(network));
        adam_step(adam, 0.01F, 1, 5);
    }
    assert_device_ok(usual_device());
    double loss = 0;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        loss += (double)output[i] * output[i];
    return loss;
}

START_TEST(training_lowers_the_loss_and_resumes_exactly) {
    enum { STEPS = 40 };
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 2);
    Network *network = network_open(usual_device(), &weights);
    Adam adam = adam_create(usual_device(), network);
    double first_loss = train(network, &adam, 1);
    train(network, &adam, STEPS - 1);
    network_save(network, &weights);
    adam_save(&adam, &weights);
    ck_assert(!weights_write(scratch_path("checkpoint"), &weights, WEIGHTS_F32, NULL));
    double last_loss = train(network, &adam, STEPS);
    ck_assert_double_lt(last_loss, first_loss / 10);
    network_save(network, &weights);
    ck_assert_double_lt(forward_error(usual_device(), network, &weights, WIDTH, HEIGHT, NETWORK_INFERENCE),
                        1e-3);

    Weights checkpoint;
    ck_assert(!weights_read(scratch_path("checkpoint"), &checkpoint, NULL));
    Network *resumed = network_open(usual_device(), &checkpoint);
    Adam resumed_adam = adam_create(usual_device(), resumed);
    adam_restore(&resumed_adam, &checkpoint);
    ck_assert_double_eq(train(resumed, &resumed_adam, STEPS), last_loss);
    ck_assert_int_eq(adam_progress(&resumed_adam).steps, STEPS + STEPS);
    network_save(resumed, &checkpoint);
    ck_assert_mem_eq(checkpoint.parameters, weights.parameters,
                     weights.graph.parameter_count * sizeof(float));

    adam_restore(&adam, &(Weights){0});
    ck_assert_int_eq(device_finish(usual_device(), NULL), SIDEEYE_ERROR_FORMAT);
    adam_release(&adam);
    adam_release(&resumed_adam);
    network_close(&network);
    network_close(&resumed);
    weights_free(&weights);
    weights_free(&checkpoint);
}

Suite *test_suite(void) {
    return suite_of("network", (const TTest *[]){a_network_matches_plain_c_as_its_size_and_mode_change,
                                                 gradients_match_finite_differences,
                                                 a_smaller_plan_keeps_its_buffers_and_each_layer_is_a_lap,
                                                 bad_plans_are_refused,
                                                 training_lowers_the_loss_and_resumes_exactly, NULL});
}
