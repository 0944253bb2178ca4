#include "reference/nn.h"

#include "base/numbers.h"
#include "nn/modulate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_FLOATS = 64, MAX_TWINS = 10 };

/* The same values on the host and the device, followed by a guard that no kernel may touch. */
typedef struct {
    float *host;
    Buffer buffer;
    size_t count;
} Twin;

typedef struct {
    Device *device;
    Random *random;
    Twin twins[MAX_TWINS];
    int count;
} Trial;

static Twin *add_twin(Trial *trial, size_t count) {
    Twin *twin = &trial->twins[trial->count++];
    twin->count = count;
    twin->host = random_values(trial->device, trial->random, &twin->buffer, count + GUARD_FLOATS);
    return twin;
}

/* The worst difference between the two sides of any twin. */
static double finish_trial(Trial *trial) {
    double worst = 0;
    for (Twin *twin = trial->twins; twin < trial->twins + trial->count; twin++) {
        worst =
            fmax(worst, buffer_error(trial->device, &twin->buffer, twin->host, twin->count + GUARD_FLOATS));
        buffer_release(&twin->buffer);
        free(twin->host);
    }
    return worst;
}

/* On a coin's toss the device overwrites the twin, so the host, which always adds, starts from zero. */
static GradientTarget random_target(Trial *trial, Twin *twin) {
    bool accumulate = random_below(trial->random, 2);
    if (!accumulate)
        memset(twin->host, 0, twin->count * sizeof(float));
    return (GradientTarget){&twin->buffer, accumulate};
}

/* ---- Convolution ---- */

static const ConvCase CONV_CASES[] = {
    {16, 32, 3, 1, 49, 61}, // many tiles of every shape
    {64, 48, 3, 1, 7, 30},  {32, 21, 3, 1, 1, 9},
    {5, 19, 3, 1, 49, 61},  {32, 64, 2, 2, 9, 30},
    {7, 3, 2, 2, 1, 9},     {17, 33, 1, 1, 1, 30},
    {3, 18, 3, 2, 5, 60},   {6, 5, 4, 2, 5, 30},
    {3, 16, 6, 2, 5, 20},   {9, 3, 8, 1, 3, 20},
    {1, 1, 5, 1, 1, 3},     {9, 5, 6, 1, 50, 60}, // several of CLBlast's chunks on a CPU
    {4, 19, 16, 1, 18, 40}, {17, 10, 8, 1, 26, 40},
    {1, 2, 24, 1, 73, 80}, // several batches of Fourier tiles
    {2, 3, 15, 2, 5, 60},   {131, 150, 1, 1, 9, 31},
};

static Conv draw_conv(Random *random, ConvCase shape) {
    enum { OTHER_PARAMETERS = 3 };
    int weight_count = shape.in_channels * shape.out_channels * shape.kernel * shape.kernel;
    Conv conv = {.spec = {shape.in_channels, shape.out_channels, shape.kernel, shape.stride,
                          (Activation)random_below(random, ACTIVATION_COUNT), OTHER_PARAMETERS,
                          OTHER_PARAMETERS + weight_count}};
    conv.width = shape.least_side + random_below(random, shape.most_side - shape.least_side + 1);
    conv.height = shape.least_side + random_below(random, shape.most_side - shape.least_side + 1);
    return conv;
}

static size_t input_count(const Conv *conv) {
    return tensor_count((TensorSize){conv->width, conv->height, conv->spec.in_channels});
}

static void try_forward(Trial *trial, ConvWorkspace *workspace, Conv *conv, const Twin *parameters) {
    size_t count = tensor_count(conv_output_size(conv));
    const Twin *input = add_twin(trial, input_count(conv));
    const Twin *addend = random_below(trial->random, 2) ? add_twin(trial, count) : &(Twin){0};
    Twin *output = add_twin(trial, count);
    if (!device_ok(trial->device))
        return;
    conv_forward(workspace, conv, &input->buffer, addend->host ? &addend->buffer : NULL, &output->buffer);
    reference_conv(conv, parameters->host, input->host, addend->host, output->host);
}

/* Results outside the annulus may be zero instead. */
static void try_restricted(Trial *trial, ConvWorkspace *workspace, Conv *conv, const Twin *parameters) {
    TensorSize size = conv_output_size(conv);
    float inner = random_between(trial->random, 0, 30);
    conv->wanted = (Annulus){random_between(trial->random, -5, (float)size.width), 3, inner, inner + 9};
    const Twin *input = add_twin(trial, input_count(conv));
    Twin *output = add_twin(trial, tensor_count(size));
    float *actual = device_host_alloc(trial->device, output->count, sizeof *actual);
    if (device_ok(trial->device)) {
        conv_forward(workspace, conv, &input->buffer, NULL, &output->buffer);
        reference_conv(conv, parameters->host, input->host, NULL, output->host);
        buffer_read(trial->device, &output->buffer, actual, output->count * sizeof *actual);
    }
    for (int i = 0; device_ok(trial->device) && i < (int)output->count; i++) {
        int row = i / size.channels / size.width;
        float distance = hypotf((float)(i / size.channels % size.width) + 0.5F - conv->wanted.x,
                                (float)row + 0.5F - conv->wanted.y);
        if (actual[i] == 0 && (distance < conv->wanted.inner || distance > conv->wanted.outer))
            output->host[i] = 0;
    }
    free(actual);
}

static void try_backward(Trial *trial, ConvWorkspace *workspace, Conv *conv, const Twin *parameters) {
    size_t count = tensor_count(conv_output_size(conv));
    const Twin *input = add_twin(trial, input_count(conv));
    const Twin *output = add_twin(trial, count);
    Twin *gradient = add_twin(trial, count);
    Twin *to_addend = add_twin(trial, count);
    Twin *to_input = add_twin(trial, input->count);
    Twin *to_parameters = add_twin(trial, parameters->count);
    if (!device_ok(trial->device))
        return;
    conv_backward_epilogue(workspace, conv, &output->buffer, &gradient->buffer, &gradient->buffer,
                           random_target(trial, to_addend));
    conv_backward_input(workspace, conv, &gradient->buffer, random_target(trial, to_input));
    conv_backward_parameters(workspace, conv, &input->buffer, &gradient->buffer, &to_parameters->buffer);
    for (size_t i = 0; i < count; i++) {
        gradient->host[i] *= reference_activation_slope(conv->spec.activation, output->host[i]);
        to_addend->host[i] += gradient->host[i];
    }
    reference_conv_backward(conv, parameters->host, input->host, gradient->host, to_input->host,
                            to_parameters->host);
}

/* Scaled to keep the sums where tanh is not flat. */
static const Twin *add_parameters(Trial *trial, const ConvSpec *spec) {
    Twin *twin = add_twin(trial, (size_t)spec->bias_start + (size_t)spec->out_channels);
    for (int i = 0; twin->host && i < spec->bias_start; i++)
        twin->host[i] /= (float)spec->kernel * sqrtf((float)spec->in_channels);
    buffer_write(trial->device, &twin->buffer, twin->host, twin->count * sizeof(float));
    return twin;
}

static double check_convs(Device *device, Random *random, const ConvCase *cases, int count,
                          void (*attempt)(Trial *, ConvWorkspace *, Conv *, const Twin *)) {
    ConvWorkspace workspace = {.device = device};
    double worst = 0;
    for (int i = 0; i < count; i++) {
        Trial trial = {.device = device, .random = random};
        Conv conv = draw_conv(random, cases[i]);
        const Twin *parameters = add_parameters(&trial, &conv.spec);
        workspace.parameters = &parameters->buffer;
        attempt(&trial, &workspace, &conv, parameters);
        worst = fmax(worst, finish_trial(&trial));
        conv_release(&conv);
    }
    conv_workspace_release(&workspace);
    return worst;
}

static double check_conv_restricted(Device *device, Random *random) {
    return check_convs(device, random, CONV_CASES, COUNT_OF(CONV_CASES), try_restricted);
}

static double check_conv_forward(Device *device, Random *random) {
    return check_convs(device, random, CONV_CASES, COUNT_OF(CONV_CASES), try_forward);
}

static double check_conv_backward(Device *device, Random *random) {
    return check_convs(device, random, CONV_CASES, COUNT_OF(CONV_CASES), try_backward);
}

double conv_case_error(Device *device, Random *random, ConvCase shape, bool backward) {
    return check_convs(device, random, &shape, 1, backward ? try_backward : try_forward);
}

/* ---- Modulation ---- */

static double try_modulate(Device *device, Random *random, TensorSize size) {
    Trial trial = {.device = device, .random = random};
    size_t count = tensor_count(size);
    const Twin *input = add_twin(&trial, count);
    const Twin *control = add_twin(&trial, count / 2);
    const Twin *gradient = add_twin(&trial, count);
    Twin *output = add_twin(&trial, count);
    Twin *to_input = add_twin(&trial, count);
    Twin *to_control = add_twin(&trial, count / 2);
    if (device_ok(device)) {
        GradientTarget input_target = random_target(&trial, to_input);
        modulate_forward(device, size, &input->buffer, &control->buffer, &output->buffer);
        modulate_backward(device, size, &input->buffer, &control->buffer, &gradient->buffer, input_target,
                          random_target(&trial, to_control));
        reference_modulate(size, input->host, control->host, output->host);
        reference_modulate_backward(size, input->host, control->host, gradient->host, to_input->host,
                                    to_control->host);
    }
    return finish_trial(&trial);
}

static double check_modulate(Device *device, Random *random) {
    static const TensorSize SIZES[] = {{2, 2, 1}, {38, 6, 32}, {10, 14, 19}};
    double worst = 0;
    for (int i = 0; i < COUNT_OF(SIZES); i++)
        worst = fmax(worst, try_modulate(device, random, SIZES[i]));
    return worst;
}

/* ---- Adam ---- */

static double compare_adam(Device *device, Random *random, Network *network, Weights *expected) {
    // Unclipped, clipped, skipped for its overflowing norm, and unclipped again.
    static const struct {
        float scale, max_norm;
    } STEPS[] = {{0.5F, INFINITY}, {2, 10}, {INFINITY, 10}, {0.01F, 10}};
    const float learning_rate = 0.1F;
    size_t count = expected->graph.parameter_count;
    Adam adam = adam_create(device, network);
    adam_save(&adam, expected);
    for (int i = 0; i < COUNT_OF(STEPS); i++) {
        float *gradients = random_values(device, random, network_gradients(network), count);
        adam_step(&adam, learning_rate, STEPS[i].scale, STEPS[i].max_norm);
        if (gradients)
            reference_adam_step(&adam, gradients, learning_rate, STEPS[i].scale, STEPS[i].max_norm, expected);
        free(gradients);
    }
    double worst = buffer_error(device, network_parameters(network), expected->parameters, count);
    for (int i = 0; i < ADAM_MOMENTS; i++)
        worst = fmax(worst, buffer_error(device, &adam.moments[i], expected->moments[i], count));
    worst += abs(adam_progress(&adam).steps - expected->adam_steps);
    adam_release(&adam);
    return worst;
}

static double check_adam(Device *device, Random *random) {
    static const Architecture ONE_LAYER = {
        .model = "check",
        .inputs = {{"in", 45, 1}},
        .layers = {{.name = "out", .input = "in", .channels = 51, .kernel = 3, .stride = 1}}};
    Weights weights;
    Network *network = weights_create(&ONE_LAYER, random_bits(random), &weights, NULL)
                           ? NULL
                           : network_open(device, &weights);
    double error = network ? compare_adam(device, random, network, &weights) : INFINITY;
    network_close(&network);
    weights_free(&weights);
    return error;
}

const KernelCheck nn_checks[] = {
    {"convolution", check_conv_forward, 5e-5, true},
    {"convolution of an annulus", check_conv_restricted, 5e-5, false},
    {"convolution gradients", check_conv_backward, 5e-5, true},
    {"modulation and its gradients", check_modulate, 1e-5, false},
    {"Adam", check_adam, 5e-5, false},
    {NULL, NULL, 0, false},
};
