/* Twins of statistics_palette and statistics_ranges, straight from the pixels of each window. */
#include "base/numbers.h"
#include "reference/field.h"
#include "reference/pyramid.h"
#include "reference/ttm_checks.h"
#include "vision/statistics/windows.h"

#include <math.h>
#include <stdlib.h>

enum { RGB = 3, PALETTE_FLOATS = 16, RANGE_FLOATS = 8, HIGHPASS = RGB + RGB * RGB, MOMENTS };

static const double VARIANCE_FLOOR = 1e-7;

typedef struct {
    int side; /* of a cell, in the picture's pixels */
    Field picture, palette, ranges;
    Windows windows;
    ReferencePyramid pyramid;
} Case;

/* The mean RGB, the covariance and the high-pass energy; the least opponent colour and the greatest. */
typedef struct {
    double moments[MOMENTS], least[RGB], greatest[RGB];
} Colours;

static Case case_open(Device *device, Random *random) {
    Extent size = {33 + 2 * random_below(random, 12), 37};
    int halvings = random_below(random, OCTAVES - 1);
    Pooling pooling = pooling_around(-40, 10, 20);
    pooling.uniform_px = random_below(random, 2) ? 60 : 0;
    Case test = {.side = CELL_PX >> halvings,
                 .picture = field_create(device, divide_up(size.width, 1 << halvings),
                                         divide_up(size.height, 1 << halvings), 4),
                 .windows = windows_lay_out(device, size, pooling)};
    for (size_t i = 0; test.picture.values && i < field_count(test.picture); i++)
        test.picture.values[i] =
            random_between(random, 0, 0.2F + 0.8F * (float)i / (float)field_count(test.picture));
    test.pyramid = reference_pyramid(device, test.picture.values, size, halvings);
    Buffer picture = {0};
    Buffer result = {0};
    Extent cells = {divide_up(size.width, CELL_PX), divide_up(size.height, CELL_PX)};
    buffer_write(device, &picture, test.picture.values, field_count(test.picture) * sizeof(float));
    Statistics *statistics = statistics_create(device);
    statistics_plan(statistics, size.width, size.height, pooling);
    statistics_reduce(statistics, halvings);
    statistics_set_target(statistics, &picture);
    statistics_palette(statistics, &result);
    test.palette = field_read(device, &result, cells.width, cells.height, PALETTE_FLOATS);
    statistics_ranges(statistics, &picture, &result);
    test.ranges = field_read(device, &result, cells.width, cells.height, RANGE_FLOATS);
    statistics_destroy(&statistics);
    buffer_release(&picture);
    buffer_release(&result);
    return test;
}

static void add_pixel(Colours *sum, const float *rgb, double weight) {
    for (int a = 0; a < RGB; a++) {
        sum->moments[a] += weight * rgb[a];
        for (int b = 0; b < RGB; b++)
            sum->moments[RGB + a * RGB + b] += weight * rgb[a] * rgb[b];
        sum->least[a] = fmin(sum->least[a], reference_opponent(rgb, a));
        sum->greatest[a] = fmax(sum->greatest[a], reference_opponent(rgb, a));
    }
}

static Colours window_colours(const Case *test, int window) {
    Colours sum = {.least = {1, 1, 1}, .greatest = {-1, -1, -1}};
    const SparseRows *rows = &test->windows.by_window;
    for (int i = rows->starts[window]; i < rows->starts[window + 1]; i++) {
        int left = rows->overlaps[i].index % test->palette.width * test->side;
        int top = rows->overlaps[i].index / test->palette.width * test->side;
        int width = min_int(test->side, test->picture.width - left);
        int count = width * min_int(test->side, test->picture.height - top);
        double weight = (double)rows->overlaps[i].weight / count;
        for (int k = 0; k < count; k++) {
            int x = left + k % width;
            int y = top + k / width;
            add_pixel(&sum, field_at(test->picture, x, y), weight);
            double highpass =
                creal(*reference_sample(&test->pyramid.levels[PIXEL_LEVEL], MAP_RESIDUAL, x, y));
            sum.moments[HIGHPASS] += weight * highpass * highpass;
        }
    }
    for (int a = 0; a < RGB; a++)
        for (int b = 0; b < RGB; b++)
            sum.moments[RGB + a * RGB + b] -= sum.moments[a] * sum.moments[b];
    return sum;
}

static Colours cell_colours(const Case *test, int cell) {
    Colours sum = {.least = {-1, -1, -1}, .greatest = {1, 1, 1}};
    const SparseRows *rows = &test->windows.by_cell;
    double total = 0;
    for (int i = rows->starts[cell]; i < rows->starts[cell + 1]; i++) {
        Overlap overlap = rows->overlaps[i];
        Colours window = window_colours(test, overlap.index);
        double variance = 0;
        for (int a = 0; a < RGB; a++) {
            variance += window.moments[RGB + a * RGB + a] / RGB;
            sum.least[a] = fmax(sum.least[a], window.least[a]);
            sum.greatest[a] = fmin(sum.greatest[a], window.greatest[a]);
        }
        double weight =
            overlap.weight * test->windows.area_shares[overlap.index] / (variance + VARIANCE_FLOOR);
        for (int k = 0; k < MOMENTS; k++)
            sum.moments[k] += weight * window.moments[k];
        total += weight;
    }
    for (int k = 0; k < MOMENTS; k++)
        sum.moments[k] /= total;
    return sum;
}

/* The sum of absolute differences, which keeps a NaN. */
static double cell_error(const Case *test, int cell) {
    Colours expected = cell_colours(test, cell);
    const float *palette = test->palette.values + (size_t)cell * PALETTE_FLOATS;
    const float *range = test->ranges.values + (size_t)cell * RANGE_FLOATS;
    double error = fabsf(palette[RGB] - 1);
    double luminance_variance = 0;
    for (int a = 0; a < RGB; a++) {
        error += fabs(palette[a] - expected.moments[a]) + fabs(range[a] - expected.least[a]) +
                 fabs(range[4 + a] + expected.greatest[a]);
        for (int b = 0; b < RGB; b++) {
            double covariance = 0;
            for (int axis = 4; axis < PALETTE_FLOATS; axis += 4)
                covariance += palette[axis + a] * palette[axis + b];
            error += fabs(covariance - expected.moments[RGB + a * RGB + b]);
            luminance_variance += covariance / (RGB * RGB);
        }
    }
    error += fabs(palette[4 + RGB] - sqrt(expected.moments[HIGHPASS] / luminance_variance));
    return isfinite(error) ? error : INFINITY;
}

static double check_colours(Device *device, Random *random) {
    Case test = case_open(device, random);
    double error = device_ok(device) ? 0 : INFINITY;
    for (int cell = 0; device_ok(device) && cell < test.palette.width * test.palette.height; cell++)
        error = fmax(error, cell_error(&test, cell));
    free(test.picture.values);
    free(test.palette.values);
    free(test.ranges.values);
    windows_free(&test.windows);
    reference_pyramid_free(&test.pyramid);
    return error;
}

const KernelCheck palette_checks[] = {
    {"pooled palette and ranges", check_colours, 2e-5, false},
    {0},
};
