#include "reference/statistics.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { SHORTEST_SIDE = 11, LONGEST_SIDE = 45, PIXEL_FLOATS = 4 };

static const float STEP = 1.0F / 65536; /* of finite differences */

typedef struct {
    Extent size, given; /* at full resolution, and after the halvings */
    int halvings;
    size_t floats;
    Pooling pooling;
    float *target, *picture, *gradient;
    double error; /* as the kernels have it */
} Comparison;

/* Skewed noise of two grains, so that fine and coarse statistics all count. The values are multiples of STEP,
 * so adding it is exact. */
static float *random_picture(Device *device, Random *random, Buffer *buffer, const Comparison *c) {
    float *values = random_values(device, random, NULL, c->floats);
    float turn_x = random_between(random, -0.5F, 0.5F);
    float turn_y = random_between(random, -0.5F, 0.5F);
    for (int i = 0; values && i < (int)c->floats; i++) {
        int x = i / PIXEL_FLOATS % c->given.width;
        int y = i / PIXEL_FLOATS / c->given.width;
        float wave = sinf(turn_x * (float)x + turn_y * (float)y + (float)(i % PIXEL_FLOATS));
        values[i] = STEP * roundf((0.3F + 0.3F * wave + 0.4F * values[i] * values[i]) / STEP);
    }
    buffer_write(device, buffer, values, c->floats * sizeof *values);
    return values;
}

static int random_side(Random *random) {
    return (SHORTEST_SIDE + random_below(random, LONGEST_SIDE - SHORTEST_SIDE)) | 1;
}

static Comparison compare_random_pictures(Device *device, Random *random, int halvings) {
    Comparison c = {.halvings = halvings};
    c.size.width = random_side(random);
    c.size.height = random_side(random);
    c.given = (Extent){divide_up(c.size.width, 1 << halvings), divide_up(c.size.height, 1 << halvings)};
    c.floats = (size_t)(c.given.width * c.given.height) * PIXEL_FLOATS;
    c.pooling.gaze_x = random_between(random, -60, -20);
    c.pooling.gaze_y = random_between(random, -60, 60);
    c.pooling.first_ring_px = random_between(random, 10, 30);
    c.pooling.rate = random_between(random, 0.4F, 0.8F);
    c.pooling.pixel_emphasis = (float)halvings;
    Buffer picture = {0};
    Buffer gradient = {0};
    Statistics *statistics = statistics_create(device);
    statistics_plan(statistics, c.size.width, c.size.height, c.pooling);
    statistics_reduce(statistics, halvings);
    c.target = random_picture(device, random, &picture, &c);
    statistics_set_target(statistics, &picture);
    c.picture = random_picture(device, random, &picture, &c);
    statistics_compare(statistics, &picture, &gradient);
    c.error = statistics_squared_error(statistics);
    c.gradient = device_host_alloc(device, c.floats, sizeof(float));
    buffer_read(device, &gradient, c.gradient, c.floats * sizeof(float));
    statistics_destroy(&statistics);
    buffer_release(&picture);
    buffer_release(&gradient);
    return c;
}

static void free_comparison(Comparison *c) {
    free(c->target);
    free(c->picture);
    free(c->gradient);
}

static double expected_error(Device *device, const Comparison *c) {
    return reference_squared_error(device, c->picture, c->target, c->size, c->pooling, c->halvings);
}

static double check_error_at(Device *device, Random *random, int halvings) {
    Comparison c = compare_random_pictures(device, random, halvings);
    double error = device_ok(device) ? fabs(c.error / expected_error(device, &c) - 1) : INFINITY;
    free_comparison(&c);
    return error;
}

static double expected_error_after_steps(Device *device, Comparison *c, const float *direction, float steps) {
    for (size_t i = 0; i < c->floats; i++)
        c->picture[i] += copysignf(1, direction[i]) * steps * STEP;
    return expected_error(device, c);
}

/* Along a direction of random signs, a slope's typical size is the gradient's norm. */
double statistics_gradient_error(Device *device, Random *random, int halvings) {
    Comparison c = compare_random_pictures(device, random, halvings);
    float *direction = random_values(device, random, NULL, c.floats);
    double error = INFINITY;
    if (c.picture && device_ok(device)) {
        double slope = 0;
        double norm = 0;
        for (size_t i = 0; i < c.floats; i++) {
            slope += copysignf(1, direction[i]) * c.gradient[i];
            norm = hypot(norm, c.gradient[i]);
        }
        double ahead = expected_error_after_steps(device, &c, direction, 1);
        double behind = expected_error_after_steps(device, &c, direction, -2);
        error = fabs((ahead - behind) / (2 * STEP) - slope) / norm;
    }
    free(direction);
    free_comparison(&c);
    return error;
}

static double check_error(Device *device, Random *random) {
    double whole = check_error_at(device, random, 0);
    return whole + check_error_at(device, random, 1 + random_below(random, OCTAVES - 1));
}

static double check_gradient(Device *device, Random *random) {
    double whole = statistics_gradient_error(device, random, 0);
    return whole + statistics_gradient_error(device, random, 1 + random_below(random, OCTAVES - 1));
}

const KernelCheck statistics_checks[] = {
    {"statistic error", check_error, 1e-5, false},
    {"gradient of the statistic error", check_gradient, 1e-4, false},
    {0},
};
