#include "reference/loss_checks.h"

#include "cl/learn/pair_loss.h"
#include "reference/field.h"
#include "train/pair_loss.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Ring window, judged;
    Field seen, target;
    Buffer seen_buffer, target_buffer;
    PairLoss loss;
} Case;

static Field random_colours(Device *device, Random *random, const Ring *ring, Buffer *buffer) {
    Field field = field_create(device, ring->width, ring->height, 4);
    if (field.values)
        random_fill(random, field.values, field_count(field), 0.1F, 0.9F);
    buffer_write(device, buffer, field.values, field_count(field) * sizeof(float));
    return field;
}

static Case case_open(Device *device, Random *random, double pixel_weight, double statistic_weight) {
    Case test = {.window = {.left = 5, .top = 7, .width = 41 + random_below(random, 9), .height = 37},
                 .judged = {.left = 5 + random_below(random, 9),
                            .top = 10,
                            .width = 32,
                            .height = 29,
                            .gaze_x = -90,
                            .fovea = 30},
                 .loss = {.pixel_weight = pixel_weight, .statistic_weight = statistic_weight}};
    test.seen = random_colours(device, random, &test.window, &test.seen_buffer);
    test.target = random_colours(device, random, &test.judged, &test.target_buffer);
    return test;
}

static void case_close(Case *test) {
    free(test->seen.values);
    free(test->target.values);
    buffer_release(&test->seen_buffer);
    buffer_release(&test->target_buffer);
    pair_loss_release(&test->loss);
}

static double measure(Device *device, Case *test) {
    buffer_write(device, &test->seen_buffer, test->seen.values, field_count(test->seen) * sizeof(float));
    return pair_loss_measure(device, &test->loss, &test->window, &test->seen_buffer, &test->judged,
                             &test->target_buffer);
}

static double check_pixel_loss(Device *device, Random *random) {
    Case test = case_open(device, random, 2, 0);
    double sum = 0;
    for (int y = 0; device_ok(device) && y < test.judged.height; y++)
        for (int x = 0; x < test.judged.width; x++) {
            const float *seen = field_at(test.seen, x + test.judged.left - test.window.left,
                                         y + test.judged.top - test.window.top);
            for (int channel = 0; channel < 3; channel++)
                sum += hypotf(seen[channel] - field_at(test.target, x, y)[channel], PIXEL_LOSS_SOFTNESS) -
                       PIXEL_LOSS_SOFTNESS;
        }
    double expected = test.loss.pixel_weight * sum / (3 * test.judged.width * test.judged.height);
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
static double check_pair_gradient(Device *device, Random *random) {
    const float step = 5e-4F;
    Case test = case_open(device, random, 0.7, 1.5);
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

const KernelCheck loss_checks[] = {
    {"pixel loss", check_pixel_loss, 1e-5, false},
    {"pair loss gradient", check_pair_gradient, 5e-3, false},
    {0},
};
