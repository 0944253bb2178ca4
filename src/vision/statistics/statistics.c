#include "vision/statistics/statistics.h"

#include "base/numbers.h"
#include "device/launch.h"
#include "vision/statistics/pyramid.h"
#include "vision/statistics/windows.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PADDED_PIXELS = 1 << 26 }; /* the kernels index with 32 bits */

static const float FIRST_RING_FOVEAS = 0.9F;
/* Windows are made of cells, so smaller ones than these would only repeat each other. */
static const float LEAST_FIRST_RING_PX = CELL_PX / 2.0F;
static const float BOUMA_RATE = 0.5F;
static const float LEAST_RATE = 0.05F;
static const float GREATEST_RATE = 2;

/* The structs of cl/statistics/moments.h, for each level of each cell or window. */
typedef struct {
    Buffer marginals, products;
} Moments;

typedef struct {
    Buffer starts, overlaps;
} Matrix;

struct Statistics {
    Device *device;
    Extent picture, cells;
    int window_count;
    float pixel_weight;
    bool planned, has_target, compared;
    Pyramid pyramid;
    Matrix by_window, by_cell;
    Moments of_cells, of_windows, target;
    Buffer area_shares, errors, window_ranges;
    Buffer window_slopes, window_gradients, cell_slopes; /* the cells' gradients replace their products */
};

Pooling pooling_around(float gaze_x, float gaze_y, float fovea_px) {
    return (Pooling){.gaze_x = gaze_x,
                     .gaze_y = gaze_y,
                     .first_ring_px = fmaxf(FIRST_RING_FOVEAS * fovea_px, LEAST_FIRST_RING_PX),
                     .rate = BOUMA_RATE};
}

Statistics *statistics_create(Device *device) {
    Statistics *statistics = device_host_alloc(device, 1, sizeof *statistics);
    if (statistics)
        statistics->device = device;
    return statistics;
}

void statistics_destroy(Statistics **statistics) {
    Statistics *s = *statistics;
    if (!s)
        return;
    Buffer *buffers[] = {
        &s->by_window.starts,   &s->by_window.overlaps, &s->by_cell.starts,       &s->by_cell.overlaps,
        &s->of_cells.marginals, &s->of_cells.products,  &s->of_windows.marginals, &s->of_windows.products,
        &s->target.marginals,   &s->target.products,    &s->area_shares,          &s->errors,
        &s->window_slopes,      &s->window_gradients,   &s->cell_slopes,          &s->window_ranges};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    pyramid_release(&s->pyramid);
    free(s);
    *statistics = NULL;
}

static bool size_is_supported(Extent picture) {
    if (min_int(picture.width, picture.height) < 1 ||
        max_int(picture.width, picture.height) > SIDEEYE_MAX_SIDE)
        return false;
    Extent padded = pyramid_padded(picture);
    return padded.width <= MAX_PADDED_PIXELS / padded.height;
}

static bool check_plan(Device *device, Extent picture, Pooling pooling) {
    if (!size_is_supported(picture))
        device_fail(device, SIDEEYE_ERROR_LIMIT, "cannot measure the statistics of a %dx%d picture",
                    picture.width, picture.height);
    else if (!isfinite(pooling.uniform_px) || pooling.uniform_px < 0)
        device_fail(device, SIDEEYE_ERROR_ARGUMENT, "a uniform eccentricity must be finite and not negative");
    else if (!isfinite(pooling.gaze_x) || !isfinite(pooling.gaze_y) || !isfinite(pooling.first_ring_px) ||
             pooling.first_ring_px <= 0)
        device_fail(device, SIDEEYE_ERROR_ARGUMENT,
                    "pooling needs a finite gaze and a first ring above zero");
    else if (!(pooling.rate >= LEAST_RATE && pooling.rate <= GREATEST_RATE))
        device_fail(device, SIDEEYE_ERROR_ARGUMENT, "the pooling rate must be from %g to %g",
                    (double)LEAST_RATE, (double)GREATEST_RATE);
    return device_ok(device);
}

static void hand_over_matrix(Device *device, Matrix *matrix, SparseRows rows) {
    buffer_hand_over(device, &matrix->overlaps, rows.overlaps,
                     (size_t)rows.starts[rows.rows] * sizeof(Overlap));
    buffer_hand_over(device, &matrix->starts, rows.starts, ((size_t)rows.rows + 1) * sizeof *rows.starts);
}

static void plan_windows(Statistics *s, Pooling pooling) {
    Windows windows = windows_lay_out(s->device, s->picture, pooling);
    s->window_count = windows.by_window.rows;
    if (!device_ok(s->device)) {
        windows_free(&windows);
        return;
    }
    hand_over_matrix(s->device, &s->by_window, windows.by_window);
    hand_over_matrix(s->device, &s->by_cell, windows.by_cell);
    buffer_hand_over(s->device, &s->area_shares, windows.area_shares,
                     (size_t)s->window_count * sizeof(float));
}

static void reserve_floats(Device *device, Buffer *buffer, int count, int floats_each) {
    buffer_reserve(device, buffer, (size_t)count * (size_t)floats_each * sizeof(float));
}

static void reserve_moments(Device *device, Moments *moments, int count) {
    reserve_floats(device, &moments->marginals, count, LEVELS * MARGINALS_FLOATS);
    reserve_floats(device, &moments->products, count, OCTAVES * PRODUCTS_FLOATS);
}

void statistics_plan(Statistics *statistics, int width, int height, Pooling pooling) {
    Statistics *s = statistics;
    if (!s)
        return;
    s->planned = s->has_target = s->compared = false;
    s->picture = (Extent){width, height};
    s->pixel_weight = 1 + pooling.pixel_emphasis;
    if (!check_plan(s->device, s->picture, pooling))
        return;
    s->cells = (Extent){divide_up(width, CELL_PX), divide_up(height, CELL_PX)};
    pyramid_plan(s->device, &s->pyramid, s->picture, 0);
    plan_windows(s, pooling);
    reserve_moments(s->device, &s->of_cells, s->cells.width * s->cells.height);
    reserve_moments(s->device, &s->of_windows, s->window_count);
    reserve_moments(s->device, &s->target, 2 * s->window_count); /* values and weights */
    reserve_floats(s->device, &s->errors, s->window_count, LEVELS);
    reserve_floats(s->device, &s->window_slopes, s->window_count, LEVELS * SLOPE_FLOATS);
    reserve_floats(s->device, &s->window_gradients, s->window_count, OCTAVES * PRODUCTS_FLOATS);
    reserve_floats(s->device, &s->cell_slopes, s->cells.width * s->cells.height, LEVELS * SLOPE_FLOATS);
    s->planned = device_ok(s->device);
}

void statistics_reduce(Statistics *statistics, int halvings) {
    Statistics *s = statistics;
    if (!s || !s->planned)
        return;
    s->has_target = s->compared = false;
    pyramid_plan(s->device, &s->pyramid, s->picture, halvings);
    s->planned = device_ok(s->device);
}

/* Fills the moments of the windows. */
static void measure(Statistics *s, const Buffer *picture) {
    pyramid_begin(s->device, &s->pyramid, picture);
    for (int index = s->pyramid.first_octave; index < LEVELS; index++) {
        const PyramidLevel *level = &s->pyramid.levels[index];
        pyramid_build_level(s->device, &s->pyramid, index);
        LAUNCH(s->device, "statistics/measure_cells",
               grid_2d(s->cells.width * team_size(s->device, CELL_TEAM), s->cells.height),
               MEMORY(&level->tones), MEMORY(&level->bands), MEMORY(&level->lowpass),
               MEMORY(&level->magnitudes), MEMORY(&s->of_cells.marginals), MEMORY(&s->of_cells.products),
               STRUCT(level->shape));
    }
    int items_per_window = POOLING_SLOTS * team_size(s->device, POOLING_TEAM);
    LAUNCH(s->device, "statistics/pool", grid_linear((size_t)s->window_count * (size_t)items_per_window),
           MEMORY(&s->by_window.starts), MEMORY(&s->by_window.overlaps), MEMORY(&s->of_cells.marginals),
           MEMORY(&s->of_cells.products), MEMORY(&s->of_windows.marginals), MEMORY(&s->of_windows.products),
           INT(s->window_count), INT(s->pyramid.first_octave));
}

static void measure_backward(Statistics *s, Buffer *gradient) {
    LAUNCH(s->device, "statistics/pool_backward",
           grid_linear((size_t)s->cells.width * (size_t)s->cells.height * POOLING_SLOTS),
           MEMORY(&s->by_cell.starts), MEMORY(&s->by_cell.overlaps), MEMORY(&s->window_slopes),
           MEMORY(&s->window_gradients), MEMORY(&s->of_cells.marginals), MEMORY(&s->cell_slopes),
           MEMORY(&s->of_cells.products), STRUCT(s->picture), INT(s->pyramid.first_octave));
    for (int index = PIXEL_LEVEL; index >= s->pyramid.first_octave; index--) {
        const PyramidLevel *level = &s->pyramid.levels[index];
        LAUNCH(s->device, "statistics/measure_cells_backward",
               grid_2d(level->shape.picture.width, level->shape.picture.height), MEMORY(&level->tones),
               MEMORY(&level->bands), MEMORY(&level->lowpass), MEMORY(&level->magnitudes),
               MEMORY(&s->cell_slopes), MEMORY(&s->of_cells.products), STRUCT(level->shape));
        pyramid_collect_level(s->device, &s->pyramid, index);
    }
    pyramid_finish_gradient(s->device, &s->pyramid, gradient);
}

static bool is_prepared(Statistics *s, bool prepared, const char *preparation) {
    if (!prepared)
        device_fail(s->device, SIDEEYE_ERROR_ARGUMENT, "the statistics have no %s", preparation);
    return prepared;
}

static bool can_measure(Statistics *s, const Buffer *picture, bool prepared, const char *preparation) {
    Extent size = s->pyramid.levels[PIXEL_LEVEL].shape.picture;
    if (is_prepared(s, prepared, preparation) &&
        picture->capacity < (size_t)size.width * (size_t)size.height * sizeof(cl_float4))
        device_fail(s->device, SIDEEYE_ERROR_ARGUMENT, "the picture is smaller than the statistics' plan");
    return device_ok(s->device);
}

void statistics_set_target(Statistics *statistics, const Buffer *picture) {
    Statistics *s = statistics;
    if (!s || !can_measure(s, picture, s->planned, "plan"))
        return;
    measure(s, picture);
    LAUNCH(s->device, "statistics/describe_target", grid_linear((size_t)s->window_count * LEVELS),
           MEMORY(&s->of_windows.marginals), MEMORY(&s->of_windows.products), MEMORY(&s->target.marginals),
           MEMORY(&s->target.products), INT(s->window_count), INT(s->pyramid.first_octave));
    s->has_target = device_ok(s->device);
}

void statistics_palette(Statistics *statistics, Buffer *palette) {
    Statistics *s = statistics;
    if (!s || !is_prepared(s, s->has_target, "target"))
        return;
    int cells = s->cells.width * s->cells.height;
    buffer_reserve(s->device, palette, (size_t)cells * sizeof(cl_float16));
    LAUNCH(s->device, "statistics/describe_palette", grid_linear((size_t)cells), MEMORY(&s->by_cell.starts),
           MEMORY(&s->by_cell.overlaps), MEMORY(&s->target.marginals), MEMORY(&s->area_shares),
           MEMORY(palette), INT(cells));
}

static void merge_ranges(Device *device, const Matrix *matrix, int rows, const Buffer *from, Buffer *to,
                         float sign) {
    LAUNCH(device, "statistics/merge_ranges", grid_linear((size_t)rows), MEMORY(&matrix->starts),
           MEMORY(&matrix->overlaps), MEMORY(from), MEMORY(to), INT(rows), FLOAT(sign));
}

void statistics_ranges(Statistics *statistics, const Buffer *picture, Buffer *ranges) {
    Statistics *s = statistics;
    if (!s || !can_measure(s, picture, s->planned, "plan"))
        return;
    int cells = s->cells.width * s->cells.height;
    buffer_reserve(s->device, ranges, (size_t)cells * sizeof(cl_float8));
    buffer_reserve(s->device, &s->window_ranges, (size_t)s->window_count * sizeof(cl_float8));
    LAUNCH(s->device, "statistics/measure_ranges", grid_2d(s->cells.width, s->cells.height), MEMORY(picture),
           MEMORY(ranges), STRUCT(s->pyramid.levels[PIXEL_LEVEL].shape));
    merge_ranges(s->device, &s->by_window, s->window_count, ranges, &s->window_ranges, 1);
    merge_ranges(s->device, &s->by_cell, cells, &s->window_ranges, ranges, -1);
}

void statistics_compare(Statistics *statistics, const Buffer *picture, Buffer *gradient) {
    Statistics *s = statistics;
    if (!s || !can_measure(s, picture, s->has_target, "target"))
        return;
    measure(s, picture);
    LAUNCH(s->device, "statistics/compare", grid_linear((size_t)s->window_count * LEVELS),
           MEMORY(&s->of_windows.marginals), MEMORY(&s->of_windows.products), MEMORY(&s->target.marginals),
           MEMORY(&s->target.products), MEMORY(&s->area_shares), MEMORY(&s->errors),
           MEMORY(&s->window_slopes), MEMORY(&s->window_gradients), INT(s->window_count),
           INT(s->pyramid.first_octave), FLOAT(s->pixel_weight));
    if (gradient)
        measure_backward(s, gradient);
    s->compared = device_ok(s->device);
}

ErrorSpread statistics_error_spread(Statistics *statistics) {
    Statistics *s = statistics;
    size_t count = s && s->compared ? (size_t)s->window_count : 0;
    if (!count)
        return (ErrorSpread){.mean = NAN, .deviation = NAN};
    // Each level of each window has a cost: its squared error times the window's share of the area.
    float *costs = device_host_alloc(s->device, count * LEVELS, sizeof *costs);
    float *shares = device_host_alloc(s->device, count, sizeof *shares);
    buffer_read(s->device, &s->errors, costs, count * LEVELS * sizeof *costs);
    buffer_read(s->device, &s->area_shares, shares, count * sizeof *shares);
    ErrorSpread spread = {0};
    for (size_t window = 0; window < count && device_ok(s->device); window++) {
        double cost = 0;
        for (size_t level = 0; level < LEVELS; level++)
            cost += costs[window * LEVELS + level];
        spread.mean += sqrt(cost * shares[window]);
        spread.mean_square += cost;
    }
    spread.deviation = sqrt(fmax(0, spread.mean_square - spread.mean * spread.mean));
    free(costs);
    free(shares);
    return spread;
}

float statistics_squared_error(Statistics *statistics) {
    return (float)statistics_error_spread(statistics).mean_square;
}
