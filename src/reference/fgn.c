#include "reference/fgn.h"

#include "reference/nn.h"

#include <math.h>
#include <stdlib.h>

static size_t pixel_count(const Ring *window) {
    return (size_t)window->width * (size_t)window->height;
}

static float mask_at(const Ring *window, size_t pixel) {
    int x = (int)pixel % window->width;
    int y = (int)pixel / window->width;
    double distance = hypot(x + 0.5 - window->gaze_x, y + 0.5 - window->gaze_y);
    return distance > window->fovea ? (float)(fmin(distance, 512) / 256) : 0;
}

/* Frees `input`. The addend may be NULL. */
static float *apply_layer(Device *device, const Weights *weights, int index, const Ring *window, float *input,
                          float *addend) {
    const Layer *layer = &weights->architecture.layers[index];
    const Node *node = &weights->graph.nodes[index];
    Conv conv = {.spec = {weights->graph.tensors[node->input].channels, layer->channels, layer->kernel, 1,
                          layer->activation, (int)node->weight.start, (int)node->bias.start},
                 .width = window->width,
                 .height = window->height};
    float *output = device_host_alloc(device, tensor_count(conv_output_size(&conv)), sizeof *output);
    if (output && input)
        reference_conv(&conv, weights->parameters, input, addend, output);
    free(input);
    free(addend);
    return output;
}

static float *mask_bias(Device *device, const Weights *weights, int index, const Ring *window) {
    float *masks = device_host_alloc(device, pixel_count(window), sizeof *masks);
    for (size_t i = 0; masks && i < pixel_count(window); i++)
        masks[i] = mask_at(window, i);
    return apply_layer(device, weights, index, window, masks, NULL);
}

float *reference_fgn(Device *device, const Weights *weights, const Ring *window, const float *colours) {
    size_t count = 4 * pixel_count(window);
    float *values = device_host_alloc(device, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = i % 4 < 3 ? 2 * colours[i] - 1 : mask_at(window, i / 4);
    values = apply_layer(device, weights, FGN_CONV1, window, values,
                         mask_bias(device, weights, FGN_BIAS1, window));
    values = apply_layer(device, weights, FGN_CONV2, window, values,
                         mask_bias(device, weights, FGN_BIAS2, window));
    values = apply_layer(device, weights, FGN_CONV3, window, values,
                         mask_bias(device, weights, FGN_BIAS3, window));
    values = apply_layer(device, weights, FGN_CONV4, window, values, NULL);
    float *seen = device_host_alloc(device, count, sizeof *seen);
    for (size_t i = 0; values && seen && i < pixel_count(window); i++)
        for (size_t c = 0; c < 3; c++)
            seen[4 * i + c] = fminf(fmaxf(0.5F + 4 * values[3 * i + c], 0), 1);
    free(values);
    return seen;
}

Weights lively_fgn_weights(Device *device, Random *random, int width) {
    Weights start = {0};
    Weights weights = {0};
    if (device_ok(device) && !fgn_create_weights(width, 0, &start, &device->error))
        weights_create(&start.architecture, random_bits(random), &weights, &device->error);
    weights_free(&start);
    weights_scale_layer(&weights, "conv4", 0.15F); // so that few colours are clipped
    for (int i = 0; device_ok(device) && i < weights.graph.layer_count; i++) {
        ParameterView bias = weights.graph.nodes[i].bias;
        float reach = i == FGN_CONV4 ? 0.03F : 0.2F;
        random_fill(random, weights.parameters + bias.start, bias.count, -reach, reach);
    }
    return weights;
}

float *random_colours(Device *device, Random *random, const Ring *window, Buffer *buffer) {
    size_t count = 4 * pixel_count(window);
    float *colours = device_host_alloc(device, count, sizeof *colours);
    if (colours)
        random_fill(random, colours, count, 0, 1);
    buffer_write(device, buffer, colours, count * sizeof *colours);
    return colours;
}

static double try_window(Device *device, Random *random, int width, Ring window, NetworkMode mode) {
    Weights weights = lively_fgn_weights(device, random, width);
    Fgn fgn = {0};
    Buffer buffer = {0};
    float *colours = random_colours(device, random, &window, &buffer);
    fgn_open(device, &fgn, &weights, "seeded weights");
    double error = INFINITY;
    if (colours && fgn.network) {
        fgn_forward(device, &fgn, &window, &buffer, mode);
        float *expected = reference_fgn(device, &weights, &window, colours);
        error = buffer_error(device, &fgn.seen, expected, 4 * pixel_count(&window));
        free(expected);
    }
    fgn_close(&fgn);
    buffer_release(&buffer);
    free(colours);
    weights_free(&weights);
    return error;
}

/* A window with the fovea, and one of several bands that crosses the mask's limit. */
static double check_fgn(Device *device, Random *random) {
    SideeyeView view = {.x = 20.25, .y = 13, .fovea_px = 9};
    Ring near = fgn_window(&view, 3, 5, 27 + random_below(random, 9), 19 + random_below(random, 9));
    Ring far = fgn_window(&view, 40, 400, 5 + random_below(random, 9), 201 + random_below(random, 30));
    return fmax(try_window(device, random, 5, near, NETWORK_TRAINING),
                try_window(device, random, 9, far, NETWORK_BANDED));
}

const KernelCheck fgn_checks[] = {
    {"the paper's network", check_fgn, 5e-5, true},
    {NULL, NULL, 0, false},
};
