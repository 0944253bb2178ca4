#include "reference/loss_checks.h"

#include "cl/learn/pair_loss.h"
#include "models/fgn_weights.h"
#include "reference/field.h"
#include "train/cosine_basis.h"
#include "train/pair_loss.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Ring window, judged;
    Field seen, picture, target;
    Buffer seen_buffer, picture_buffer, target_buffer;
    PairLoss loss;
} Case;

static Field random_colours(Device *device, Random *random, const Ring *ring, Buffer *buffer) {
    Field field = field_create(device, ring->width, ring->height, 4);
    if (field.values)
        random_fill(random, field.values, field_count(field), 0.1F, 0.9F);
    buffer_write(device, buffer, field.values, field_count(field) * sizeof(float));
    return field;
}

static Case case_open(Device *device, Random *random, PairLoss weights) {
    Case test = {.window = {.left = 5, .top = 7, .width = 53 + random_below(random, 9), .height = 49},
                 .judged = {.left = 5 + random_below(random, 9),
                            .top = 10,
                            .width = 44,
                            .height = 41,
                            .gaze_x = -20,
                            .gaze_y = 9,
                            .fovea = 30},
                 .loss = weights};
    test.seen = random_colours(device, random, &test.window, &test.seen_buffer);
    test.picture = random_colours(device, random, &test.judged, &test.picture_buffer);
    test.target = random_colours(device, random, &test.judged, &test.target_buffer);
    return test;
}

static void case_close(Case *test) {
    free(test->seen.values);
    free(test->picture.values);
    free(test->target.values);
    buffer_release(&test->seen_buffer);
    buffer_release(&test->picture_buffer);
    buffer_release(&test->target_buffer);
    pair_loss_release(&test->loss);
}

static double measure(Device *device, Case *test) {
    buffer_write(device, &test->seen_buffer, test->seen.values, field_count(test->seen) * sizeof(float));
    return pair_loss_measure(device, &test->loss, &test->window, &test->seen_buffer, &test->judged,
                             &test->picture_buffer, &test->target_buffer);
}

static double check_pixel_loss(Device *device, Random *random) {
    Case test = case_open(device, random, (PairLoss){.pixel_weight = 2, .fovea_weight = 5});
    double sum = 0;
    for (int y = 0; device_ok(device) && y < test.judged.height; y++)
        for (int x = 0; x < test.judged.width; x++) {
            const float *seen = field_at(test.seen, x + test.judged.left - test.window.left,
                                         y + test.judged.top - test.window.top);
            bool in_fovea =
                hypot(x + 0.5 - test.judged.gaze_x, y + 0.5 - test.judged.gaze_y) <= test.judged.fovea;
            double weight = test.loss.pixel_weight + (in_fovea ? test.loss.fovea_weight : 0);
            for (int channel = 0; channel < 3; channel++)
                sum += weight *
                       (hypotf(seen[channel] - field_at(test.target, x, y)[channel], PIXEL_LOSS_SOFTNESS) -
                        PIXEL_LOSS_SOFTNESS);
        }
    double expected = sum / (3 * test.judged.width * test.judged.height);
    double error = fabs(measure(device, &test) / expected - 1);
    case_close(&test);
    return device_ok(device) ? error : INFINITY;
}

static double measure_moved(Device *device, Case *test, Field direction, float step) {
    for (size_t i = 0; device_ok(device) && i < field_count(direction); i++)
        test->seen.values[i] += step * direction.values[i];
    return measure(device, test);
}

/* By finite differences along the gradient's signs, with the unjudged values moved as well. */
static double gradient_error(Device *device, Case test) {
    const float step = 5e-4F;
    measure(device, &test);
    Field direction = field_read(device, &test.loss.gradient, test.window.width, test.window.height, 4);
    double slope = 0;
    for (size_t i = 0; device_ok(device) && i < field_count(direction); i++) {
        slope += fabsf(direction.values[i]);
        direction.values[i] = copysignf(1, direction.values[i]);
    }
    double ahead = measure_moved(device, &test, direction, step);
    double behind = measure_moved(device, &test, direction, -2 * step);
    free(direction.values);
    case_close(&test);
    return device_ok(device) ? fabs((ahead - behind) / (2 * step * slope) - 1) : INFINITY;
}

static double check_pair_gradient(Device *device, Random *random) {
    return gradient_error(
        device, case_open(device, random,
                          (PairLoss){.pixel_weight = 0.7, .fovea_weight = 2, .statistic_weight = 1.5}));
}

/* The result holds a faint copy of the picture, upright or inverted, and the target none. */
static double check_shape_gradient(Device *device, Random *random) {
    double worst = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        Case test = case_open(device, random, (PairLoss){.shape_weight = 3});
        for (int y = 0; device_ok(device) && y < test.judged.height; y++)
            for (int x = 0; x < test.judged.width; x++)
                for (int channel = 0; channel < 3; channel++)
                    field_at(test.seen, x + 2, y + 1)[channel] +=
                        (float)sign * field_at(test.picture, x, y)[channel];
        double error = gradient_error(device, test);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

static float reference_coefficient(const float *taps, int side, int across, int down, BasisChange change) {
    double sum = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            sum += taps[y * side + x] * cos(M_PI * across * (x + 0.5) / side) *
                   cos(M_PI * down * (y + 0.5) / side);
    sum *= sqrt((across ? 2 : 1) * (down ? 2 : 1)) / side;
    double unit = cosine_unit(side, across, down);
    return (float)(change == TAPS_TO_COSINES ? sum / unit : sum * unit);
}

static void reference_cosines(const Weights *weights, const float *taps, BasisChange change, float *cosines) {
    memcpy(cosines, taps, weights->graph.parameter_count * sizeof *taps);
    for (int layer = 0; layer < weights->graph.layer_count; layer++) {
        int side = weights->architecture.layers[layer].kernel;
        ParameterView view = weights->graph.nodes[layer].weight;
        for (int i = 0; side >= COSINE_MIN_SIDE && i < (int)view.count; i++)
            cosines[view.start + (size_t)i] = reference_coefficient(taps + view.start + i - i % (side * side),
                                                                    side, i % side, i / side % side, change);
    }
}

static double check_cosine_basis(Device *device, Random *random) {
    Weights weights = {0};
    Buffer tables = {0};
    Buffer values = {0};
    if (device_ok(device))
        fgn_create_weights(FGN_MIN_WIDTH, 0, &weights, &device->error);
    size_t count = weights.graph.parameter_count;
    float *taps = random_values(device, random, &values, count);
    float *expected = device_host_alloc(device, count, sizeof *expected);
    double worst = 0;
    if (expected) {
        cosine_basis_change(device, &tables, &weights, &values, TAPS_TO_COSINES);
        reference_cosines(&weights, taps, TAPS_TO_COSINES, expected);
        worst = buffer_error(device, &values, expected, count);
        cosine_basis_change(device, &tables, &weights, &values, COSINES_TO_TAPS);
        worst = fmax(worst, buffer_error(device, &values, taps, count));
        cosine_basis_change(device, &tables, &weights, &values, GRADIENTS_TO_COSINES);
        reference_cosines(&weights, taps, GRADIENTS_TO_COSINES, expected);
        worst = fmax(worst, buffer_error(device, &values, expected, count));
    }
    free(taps);
    free(expected);
    buffer_release(&tables);
    buffer_release(&values);
    weights_free(&weights);
    return device_ok(device) ? worst : INFINITY;
}

const KernelCheck loss_checks[] = {
    {"cosine basis", check_cosine_basis, 1e-5, false},
    {"pixel loss", check_pixel_loss, 1e-5, false},
    {"pair loss gradient", check_pair_gradient, 5e-3, false},
    {"shape loss gradient", check_shape_gradient, 5e-3, false},
    {0},
};
