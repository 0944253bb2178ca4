#include "reference/fgn_patches.h"

#include "base/error.h"
#include "base/numbers.h"
#include "cl/common/fgn.h"

#include <math.h>
#include <stdlib.h>

enum { COLOURS = 3, PATCH_PX = 5, WHITE = 255 };

/* Rounding to 8 bits, and a thousandth of the range. */
static const double TOLERANCE_LEVELS = 0.5 + 1e-3 * WHITE;

static const int CONVS[] = {FGN_CONV1, FGN_CONV2, FGN_CONV3, FGN_CONV4};
static const int BIASES[] = {FGN_BIAS1, FGN_BIAS2, FGN_BIAS3};

typedef struct {
    const Weights *weights;
    const SideeyeImage *picture;
    const SideeyeView *view;
} Scene;

/* A square of a tensor, a plane for each channel. It is zero where it reaches past the picture. */
typedef struct {
    int left, top, side, channels;
    float *values;
} Patch;

static float *plane(const Patch *patch, int channel) {
    return patch->values + channel * patch->side * patch->side;
}

static bool in_picture(const Scene *scene, int x, int y) {
    return x >= 0 && y >= 0 && x < scene->picture->width && y < scene->picture->height;
}

static float mask_at(const Scene *scene, int x, int y) {
    const SideeyeView *view = scene->view;
    return fgn_mask((float)hypot(x + 0.5 - view->x, y + 0.5 - view->y), (float)view->fovea_px);
}

static float level_at(const SideeyeImage *image, int x, int y, int colour) {
    return image->pixels[((size_t)y * (size_t)image->width + (size_t)x) * COLOURS + (size_t)colour];
}

static float input_at(const Scene *scene, int x, int y, int channel) {
    if (!in_picture(scene, x, y))
        return 0;
    if (channel == COLOURS)
        return mask_at(scene, x, y);
    return FGN_INPUT_GAIN * (level_at(scene->picture, x, y, channel) / WHITE - 0.5F);
}

static void add_filtered(const float *in, const float *taps, int kernel, int side, float *sums) {
    int in_side = side + kernel - 1;
    for (int tap = 0; tap < kernel * kernel; tap++) {
        const float *shifted = in + tap / kernel * in_side + tap % kernel;
        float weight = taps[tap];
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                sums[y * side + x] += weight * shifted[y * in_side + x];
    }
}

static float bias_at(const Scene *scene, int depth, int unit, int x, int y) {
    const Node *nodes = scene->weights->graph.nodes;
    const float *own = scene->weights->parameters + unit;
    float bias = own[nodes[CONVS[depth]].bias.start];
    if (depth == COUNT_OF(BIASES))
        return bias;
    const Node *varying = &nodes[BIASES[depth]];
    return bias + own[varying->bias.start] + own[varying->weight.start] * mask_at(scene, x, y);
}

static void convolve(const Scene *scene, int depth, const Patch *in, const Patch *out) {
    int kernel = scene->weights->architecture.layers[CONVS[depth]].kernel;
    const float *taps = scene->weights->parameters + scene->weights->graph.nodes[CONVS[depth]].weight.start;
    for (int unit = 0; unit < out->channels; unit++) {
        float *sums = plane(out, unit);
        for (int channel = 0; channel < in->channels; channel++, taps += kernel * kernel)
            add_filtered(plane(in, channel), taps, kernel, out->side, sums);
        for (int i = 0; i < out->side * out->side; i++) {
            int x = out->left + i % out->side;
            int y = out->top + i / out->side;
            sums[i] = in_picture(scene, x, y) ? tanhf(sums[i] + bias_at(scene, depth, unit, x, y)) : 0;
        }
    }
}

/* The output of layer `depth`, or for -1 the input. The values are NULL if memory ran out. */
static Patch compute(const Scene *scene, int depth, int left, int top, int side) {
    const Layer *layer = depth < 0 ? NULL : &scene->weights->architecture.layers[CONVS[depth]];
    Patch out = {left, top, side, layer ? layer->channels : COLOURS + 1, NULL};
    int area = side * side;
    out.values = calloc((size_t)area * (size_t)out.channels, sizeof(float));
    if (!layer) {
        for (int i = 0; out.values && i < area * out.channels; i++)
            out.values[i] = input_at(scene, left + i % side, top + i % area / side, i / area);
        return out;
    }
    int before = (layer->kernel - 1) / 2;
    Patch in = compute(scene, depth - 1, left - before, top - before, side + layer->kernel - 1);
    if (in.values && out.values) {
        convolve(scene, depth, &in, &out);
    } else {
        free(out.values);
        out.values = NULL;
    }
    free(in.values);
    return out;
}

static SideeyeStatus check_patch(const Scene *scene, int left, int top, const SideeyeImage *glance,
                                 SideeyeError *error) {
    enum { AREA = PATCH_PX * PATCH_PX };
    Patch output = compute(scene, COUNT_OF(CONVS) - 1, left, top, PATCH_PX);
    if (!output.values)
        return error_out_of_memory(error);
    SideeyeStatus status = SIDEEYE_OK;
    for (int i = 0; i < AREA * COLOURS && !status; i++) {
        int x = left + i % PATCH_PX;
        int y = top + i % AREA / PATCH_PX;
        if (!in_picture(scene, x, y))
            continue;
        double made = WHITE * fmin(fmax(0.5 + FGN_OUTPUT_GAIN * output.values[i], 0), 1);
        double expected = mask_at(scene, x, y) > 0 ? made : level_at(scene->picture, x, y, i / AREA);
        double actual = level_at(glance, x, y, i / AREA);
        if (fabs(actual - expected) > TOLERANCE_LEVELS)
            status = error_set(error, SIDEEYE_ERROR_DEVICE,
                               "the network gave level %.0f at %d,%d, where plain C gives %.2f", actual, x, y,
                               expected);
    }
    free(output.values);
    return status;
}

SideeyeStatus fgn_check_patches(const Weights *weights, const SideeyeImage *picture, const SideeyeView *view,
                                const SideeyeImage *glance, SideeyeError *error) {
    const Scene scene = {weights, picture, view};
    const int corners[][2] = {{0, 0},
                              {picture->width / 2 - PATCH_PX / 2, picture->height / 8},
                              {picture->width - PATCH_PX, picture->height - PATCH_PX}};
    SideeyeStatus status = SIDEEYE_OK;
    for (int i = 0; i < COUNT_OF(corners) && !status; i++)
        status = check_patch(&scene, corners[i][0], corners[i][1], glance, error);
    return status;
}
