#include "models/fgn_weights.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdio.h>
#include <string.h>

enum { COLOURS = 3 };

static Layer layer_of(const char *name, const char *input, const char *addend, int channels, int kernel,
                      Activation activation) {
    Layer layer = {.channels = channels, .kernel = kernel, .stride = 1, .activation = activation};
    snprintf(layer.name, sizeof layer.name, "%s", name);
    snprintf(layer.input, sizeof layer.input, "%s", input);
    snprintf(layer.addend, sizeof layer.addend, "%s", addend);
    return layer;
}

static Architecture architecture_at(int width) {
    return (Architecture){
        .model = FGN_MODEL,
        .inputs = {[FGN_PICTURE_INPUT] = {"picture", COLOURS + 1, 1}, [FGN_MASK_INPUT] = {"mask", 1, 1}},
        .layers = {
            [FGN_BIAS1] = layer_of("bias1", "mask", "", width, 1, ACTIVATION_NONE),
            [FGN_CONV1] = layer_of("conv1", "picture", "bias1", width, 16, ACTIVATION_TANH),
            [FGN_BIAS2] = layer_of("bias2", "mask", "", 2 * width, 1, ACTIVATION_NONE),
            [FGN_CONV2] = layer_of("conv2", "conv1", "bias2", 2 * width, 8, ACTIVATION_TANH),
            [FGN_BIAS3] = layer_of("bias3", "mask", "", 2 * width, 1, ACTIVATION_NONE),
            [FGN_CONV3] = layer_of("conv3", "conv2", "bias3", 2 * width, 1, ACTIVATION_TANH),
            [FGN_CONV4] = layer_of("conv4", "conv3", "", COLOURS, 8, ACTIVATION_TANH),
        }};
}

/* How each layer starts: the gain of its seeded weights, and that of the path which carries the colours
 * through the first three units. The path is weak, to stay where tanh is straight. */
static const struct {
    float seeded, colour;
} START[] = {
    [FGN_BIAS1] = {1, 0}, [FGN_CONV1] = {1, 0.1F}, [FGN_BIAS2] = {1, 0},           [FGN_CONV2] = {1, 1},
    [FGN_BIAS3] = {1, 0}, [FGN_CONV3] = {1, 1},    [FGN_CONV4] = {0.003F, 1.2625F}};

/* The weights of one unit: a kernel for each input channel. */
static size_t unit_size(const Weights *weights, int layer) {
    return weights->graph.nodes[layer].weight.count / (size_t)weights->architecture.layers[layer].channels;
}

static float *unit_weights(const Weights *weights, int layer, int unit) {
    return weights->parameters + weights->graph.nodes[layer].weight.start +
           (size_t)unit * unit_size(weights, layer);
}

/* Units that start blind to flat colour cannot tint it. */
static void remove_kernel_means(Weights *weights, int layer) {
    int kernel = weights->architecture.layers[layer].kernel;
    size_t count = (size_t)kernel * (size_t)kernel;
    for (size_t start = 0; start < weights->graph.nodes[layer].weight.count; start += count) {
        float *taps = unit_weights(weights, layer, 0) + start;
        float mean = 0;
        for (size_t i = 0; i < count; i++)
            mean += taps[i] / (float)count;
        for (size_t i = 0; i < count; i++)
            taps[i] -= mean;
    }
}

static void carry_colours(Weights *weights, int layer) {
    int kernel = weights->architecture.layers[layer].kernel;
    int centre = (kernel - 1) / 2 * (kernel + 1);
    for (int colour = 0; colour < COLOURS; colour++) {
        float *unit = unit_weights(weights, layer, colour);
        if (layer != FGN_CONV4)
            memset(unit, 0, unit_size(weights, layer) * sizeof *unit);
        if (START[layer].colour > 0)
            unit[colour * kernel * kernel + centre] = START[layer].colour;
    }
}

SideeyeStatus fgn_create_weights(int width, uint64_t seed, Weights *weights, SideeyeError *error) {
    *weights = (Weights){0};
    if (width < FGN_MIN_WIDTH || width > FGN_MAX_WIDTH)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the width of fgn must be from %d to %d, not %d",
                         FGN_MIN_WIDTH, FGN_MAX_WIDTH, width);
    Architecture architecture = architecture_at(width);
    SideeyeStatus status = weights_create(&architecture, seed, weights, error);
    if (!status)
        remove_kernel_means(weights, FGN_CONV1);
    for (int layer = 0; !status && layer < COUNT_OF(START); layer++) {
        weights_scale_layer(weights, architecture.layers[layer].name, START[layer].seeded);
        carry_colours(weights, layer);
    }
    return status;
}

static void keep_units(const Weights *narrow, Weights *wide, int layer) {
    const Node *from = &narrow->graph.nodes[layer];
    for (int unit = 0; unit < narrow->architecture.layers[layer].channels; unit++) {
        float *to = unit_weights(wide, layer, unit);
        memset(to, 0, unit_size(wide, layer) * sizeof *to);
        memcpy(to, unit_weights(narrow, layer, unit), unit_size(narrow, layer) * sizeof *to);
    }
    memcpy(wide->parameters + wide->graph.nodes[layer].bias.start, narrow->parameters + from->bias.start,
           from->bias.count * sizeof(float));
}

SideeyeStatus fgn_widen_weights(const Weights *narrow, const char *name, int width, uint64_t seed,
                                Weights *wide, SideeyeError *error) {
    *wide = (Weights){0};
    SideeyeStatus status = fgn_check_weights(narrow, name, error);
    if (status)
        return status;
    if (width < fgn_width(narrow))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "%s: its width is %d, and cannot shrink to %d", name,
                         fgn_width(narrow), width);
    status = fgn_create_weights(width, seed, wide, error);
    for (int layer = 0; !status && layer < COUNT_OF(START); layer++)
        keep_units(narrow, wide, layer);
    return status;
}

int fgn_width(const Weights *weights) {
    return weights->architecture.layers[FGN_CONV1].channels;
}

SideeyeStatus fgn_check_weights(const Weights *weights, const char *name, SideeyeError *error) {
    int width = fgn_width(weights);
    Architecture expected = architecture_at(width);
    if (width < FGN_MIN_WIDTH || width > FGN_MAX_WIDTH ||
        !architecture_equal(&weights->architecture, &expected))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "%s: not a network that the model fgn can use", name);
    return SIDEEYE_OK;
}
