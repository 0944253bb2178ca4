#include "vision/statistics/window_errors.h"

#include "base/numbers.h"
#include "device/launch.h"

#include <math.h>
#include <stdlib.h>

static size_t floats(int count, int each) {
    return (size_t)count * (size_t)each * sizeof(float);
}

static void reserve_moments(Device *device, MomentBuffers *moments, int count) {
    buffer_reserve(device, &moments->marginals, floats(count, LEVELS * MARGINALS_FLOATS));
    buffer_reserve(device, &moments->products, floats(count, OCTAVES * PRODUCTS_FLOATS));
}

static void prepare_buffers(Device *device, WindowErrors *e) {
    const SparseRows *matrix = &e->windows.by_window;
    int count = matrix->rows;
    buffer_write(device, &e->starts, matrix->starts, ((size_t)count + 1) * sizeof *matrix->starts);
    buffer_write(device, &e->overlaps, matrix->overlaps, (size_t)matrix->starts[count] * sizeof(Overlap));
    buffer_write(device, &e->area_shares, e->windows.area_shares, floats(count, 1));
    reserve_moments(device, &e->of_cells, e->cells.width * e->cells.height);
    reserve_moments(device, &e->of_windows, count);
    reserve_moments(device, &e->target, 2 * count); /* values and weights */
    buffer_reserve(device, &e->errors, floats(count, LEVELS));
    buffer_reserve(device, &e->slopes, floats(count, LEVELS * SLOPE_FLOATS));
    buffer_reserve(device, &e->gradients, floats(count, OCTAVES * PRODUCTS_FLOATS));
}

static void pool_moments(Device *device, WindowErrors *e, const Buffer *picture) {
    int count = e->windows.by_window.rows;
    pyramid_begin(device, &e->pyramid, picture);
    for (int index = 0; index < LEVELS; index++) {
        const PyramidLevel *level = &e->pyramid.levels[index];
        pyramid_build_level(device, &e->pyramid, index);
        LAUNCH(device, "statistics/measure_cells", grid_2d(e->cells.width, e->cells.height),
               MEMORY(&level->tones), MEMORY(&level->bands), MEMORY(&level->lowpass),
               MEMORY(&level->magnitudes), MEMORY(&e->of_cells.marginals), MEMORY(&e->of_cells.products),
               STRUCT(level->shape));
    }
    LAUNCH(device, "statistics/pool", grid_linear((size_t)count * POOLING_SLOTS), MEMORY(&e->starts),
           MEMORY(&e->overlaps), MEMORY(&e->of_cells.marginals), MEMORY(&e->of_cells.products),
           MEMORY(&e->of_windows.marginals), MEMORY(&e->of_windows.products), INT(count), INT(0));
}

WindowErrors window_errors_open(Device *device, Extent size, Pooling pooling, const Buffer *target) {
    WindowErrors e = {.cells = {divide_up(size.width, CELL_PX), divide_up(size.height, CELL_PX)},
                      .windows = windows_lay_out(device, size, pooling)};
    int count = e.windows.by_window.rows;
    if (!count || !device_ok(device))
        return e;
    pyramid_plan(device, &e.pyramid, size, 0);
    prepare_buffers(device, &e);
    pool_moments(device, &e, target);
    LAUNCH(device, "statistics/describe_target", grid_linear((size_t)count * LEVELS),
           MEMORY(&e.of_windows.marginals), MEMORY(&e.of_windows.products), MEMORY(&e.target.marginals),
           MEMORY(&e.target.products), INT(count), INT(0));
    return e;
}

void window_errors_close(WindowErrors *errors) {
    WindowErrors *e = errors;
    Buffer *buffers[] = {&e->starts,
                         &e->overlaps,
                         &e->area_shares,
                         &e->errors,
                         &e->of_cells.marginals,
                         &e->of_cells.products,
                         &e->of_windows.marginals,
                         &e->of_windows.products,
                         &e->target.marginals,
                         &e->target.products,
                         &e->slopes,
                         &e->gradients};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    pyramid_release(&e->pyramid);
    windows_free(&e->windows);
}

/* `costs` has, for each level of each window, its squared error times the window's share of the area. */
static ErrorSpread spread_of(const float *costs, const Windows *windows) {
    double mean = 0;
    double mean_square = 0;
    for (int window = 0; window < windows->by_window.rows; window++) {
        double cost = 0;
        for (int level = 0; level < LEVELS; level++)
            cost += costs[window * LEVELS + level];
        mean += sqrt(cost * windows->area_shares[window]);
        mean_square += cost;
    }
    return (ErrorSpread){mean, sqrt(fmax(0, mean_square - mean * mean))};
}

ErrorSpread window_errors_measure(Device *device, WindowErrors *errors, const Buffer *picture) {
    WindowErrors *e = errors;
    ErrorSpread spread = {NAN, NAN};
    int count = e->windows.by_window.rows;
    if (!count || !device_ok(device))
        return spread;
    pool_moments(device, e, picture);
    LAUNCH(device, "statistics/compare", grid_linear((size_t)count * LEVELS),
           MEMORY(&e->of_windows.marginals), MEMORY(&e->of_windows.products), MEMORY(&e->target.marginals),
           MEMORY(&e->target.products), MEMORY(&e->area_shares), MEMORY(&e->errors), MEMORY(&e->slopes),
           MEMORY(&e->gradients), INT(count), INT(0));
    float *costs = device_host_alloc(device, 1, floats(count, LEVELS));
    buffer_read(device, &e->errors, costs, floats(count, LEVELS));
    if (device_ok(device))
        spread = spread_of(costs, &e->windows);
    free(costs);
    return spread;
}
