#include "reference/statistics.h"

#include "base/numbers.h"
#include "reference/pyramid.h"

#include <math.h>

static const double PIXEL_FLOOR = 0.02;
static const double BAND_FLOOR = 0.01;
static const double HIGHPASS_FLOOR = 0.005;
static const double MAGNITUDE_EPSILON = 1e-7;
static const double HUBER_DELTA = 0.5;

/* A real number at each sample: a part of a map, `lag` samples back. It is zero outside the picture. */
typedef enum { ONE, REAL, MAGNITUDE, DOUBLED_REAL, DOUBLED_IMAGINARY, LAGGED_DIFFERENCE } Part;
typedef struct {
    Part part;
    int map, lag_x, lag_y;
    double offset; /* subtracted */
} Signal;

/* One window of one picture, and the statistics listed so far. */
typedef struct {
    const ReferenceLevel *level;
    const Overlap *first, *end;
    int count, pixel_count;
    double values[STATISTICS_PER_WINDOW], scales[STATISTICS_PER_WINDOW];
} Window;

static Signal signal_of(Part part, int map) {
    return (Signal){.part = part, .map = map};
}

static double signal_at(const ReferenceLevel *level, Signal signal, int x, int y) {
    int from_x = x - signal.lag_x;
    int from_y = y - signal.lag_y;
    if (from_x < 0 || from_x >= level->picture.width || from_y < 0)
        return 0;
    double complex z = *reference_sample(level, signal.map, from_x, from_y);
    double magnitude = sqrt(creal(z * conj(z)) + MAGNITUDE_EPSILON);
    switch (signal.part) {
    case REAL:
        return creal(z) - signal.offset;
    case MAGNITUDE:
        return magnitude;
    case DOUBLED_REAL:
        return creal(z * z) / magnitude;
    case DOUBLED_IMAGINARY:
        return cimag(z * z) / magnitude;
    case LAGGED_DIFFERENCE:
        return creal(*reference_sample(level, signal.map, x, y) - z);
    default:
        return 1;
    }
}

/* The window's mean of a to the given power, times b. */
static double pooled(const Window *window, Signal a, int power, Signal b) {
    const ReferenceLevel *level = window->level;
    int side = CELL_PX / level->step_px;
    int columns = divide_up(level->picture.width, side);
    double sum = 0;
    for (const Overlap *cell = window->first; cell < window->end; cell++) {
        int left = cell->index % columns * side;
        int top = cell->index / columns * side;
        int width = min_int(side, level->picture.width - left);
        int height = min_int(side, level->picture.height - top);
        for (int y = top; y < top + height; y++)
            for (int x = left; x < left + width; x++)
                sum += pow(signal_at(level, a, x, y), power) * signal_at(level, b, x, y) * cell->weight /
                       (width * height);
    }
    return sum;
}

static double moment(const Window *window, Signal signal, int power) {
    return pooled(window, signal, power, signal_of(ONE, 0));
}

static double product(const Window *window, Signal a, Signal b) {
    return pooled(window, a, 1, b);
}

static double covariance(const Window *window, Signal a, Signal b) {
    return product(window, a, b) - moment(window, a, 1) * moment(window, b, 1);
}

static double rms(const Window *window, Signal signal, double least) {
    return sqrt(moment(window, signal, 2) + least * least);
}

static double rms_product(const Window *window, Signal a, Signal b, double least) {
    return rms(window, a, least) * rms(window, b, least);
}

static Signal centred(const Window *window, int map) {
    return (Signal){.part = REAL, .map = map, .offset = moment(window, signal_of(REAL, map), 1)};
}

static void add(Window *window, double value, double scale) {
    window->values[window->count] = value;
    window->scales[window->count++] = scale;
}

/* Returns the scale of third moments. */
static double add_pixel_statistics(Window *w) {
    for (int c = 0; c < OPPONENT_CHANNELS; c++) {
        Signal colour = centred(w, MAP_COLOUR + c);
        Signal other = centred(w, MAP_COLOUR + (c + 1) % OPPONENT_CHANNELS);
        add(w, colour.offset, 0.3 * rms(w, colour, PIXEL_FLOOR));
        add(w, moment(w, colour, 2), 0.5 * rms_product(w, colour, colour, PIXEL_FLOOR));
        add(w, product(w, colour, other), 0.7 * rms_product(w, colour, other, PIXEL_FLOOR));
    }
    Signal luminance = centred(w, MAP_COLOUR);
    Signal highpass = signal_of(REAL, MAP_RESIDUAL);
    double fourth_scale = moment(w, luminance, 4) + pow(2 * PIXEL_FLOOR, 4);
    add(w, moment(w, luminance, 3), 0.5 * pow(fourth_scale, 0.75));
    add(w, moment(w, luminance, 4), 0.8 * fourth_scale);
    add(w, moment(w, highpass, 2), 0.5 * rms_product(w, highpass, highpass, HIGHPASS_FLOOR));
    return pow(fourth_scale, 0.75);
}

static void add_magnitude_statistics(Window *w, int band) {
    static const int lags[][2] = {{2, 0}, {0, 2}, {2, 2}, {-2, 2}, {4, 0}, {0, 4}};
    Signal magnitude = signal_of(MAGNITUDE, band);
    add(w, moment(w, magnitude, 1), 0.4 * rms(w, magnitude, BAND_FLOOR));
    for (int map = band; map < MAP_COUNT; map++) {
        Signal other = signal_of(MAGNITUDE, map);
        add(w, covariance(w, magnitude, other), rms_product(w, magnitude, other, BAND_FLOOR));
    }
    for (int i = 0; i < COUNT_OF(lags); i++)
        add(w, covariance(w, magnitude, (Signal){MAGNITUDE, band, lags[i][0], lags[i][1], 0}),
            rms_product(w, magnitude, magnitude, BAND_FLOOR));
}

static void add_band_product(Window *w, Signal a, Signal b, double scale) {
    add(w, product(w, a, b), scale * rms_product(w, a, b, BAND_FLOOR));
}

static void add_phase_statistics(Window *w, int band) {
    for (int map = band; map < MAP_PARENT; map++)
        add_band_product(w, signal_of(REAL, band), signal_of(REAL, map), 1.5);
    for (int map = MAP_PARENT; map < MAP_COUNT; map++) {
        add_band_product(w, signal_of(REAL, band), signal_of(DOUBLED_REAL, map), 1.5);
        add_band_product(w, signal_of(REAL, band), signal_of(DOUBLED_IMAGINARY, map), 1.5);
    }
}

static void add_octave_statistics(Window *w, double third_scale) {
    static const int lags[][2] = {{1, 0}, {0, 1}, {1, 1},  {-1, 1}, {2, 0},
                                  {0, 2}, {2, 2}, {-2, 2}, {3, 0},  {0, 3}};
    for (int band = MAP_BAND; band < MAP_PARENT; band++) {
        add_magnitude_statistics(w, band);
        add_phase_statistics(w, band);
    }
    for (int i = 0; i < COUNT_OF(lags); i++) {
        Signal difference = {LAGGED_DIFFERENCE, MAP_RESIDUAL, lags[i][0], lags[i][1], 0};
        add(w, moment(w, difference, 2), rms_product(w, difference, difference, PIXEL_FLOOR));
    }
    add(w, moment(w, centred(w, MAP_RESIDUAL), 3), third_scale);
    for (int c = 1; c < OPPONENT_CHANNELS; c++)
        for (int other = 0; other <= c; other++)
            add_band_product(w, signal_of(REAL, MAP_COLOUR + c), signal_of(REAL, MAP_COLOUR + other), 1);
}

static Window describe(const ReferencePyramid *pyramid, const SparseRows *windows, int index, int halvings) {
    Window window = {.level = &pyramid->levels[PIXEL_LEVEL],
                     .first = windows->overlaps + windows->starts[index],
                     .end = windows->overlaps + windows->starts[index + 1]};
    double third_scale = add_pixel_statistics(&window);
    window.pixel_count = window.count;
    for (int octave = halvings; octave < OCTAVES; octave++) {
        window.level = &pyramid->levels[octave];
        add_octave_statistics(&window, third_scale);
    }
    return window;
}

static double mean_mismatch(const Window *actual, const Window *target, double pixel_emphasis) {
    double sum = 0;
    for (int i = 0; i < target->count; i++) {
        double mismatch = fabs(actual->values[i] - target->values[i]) / target->scales[i];
        double cost =
            mismatch < HUBER_DELTA ? mismatch * mismatch : HUBER_DELTA * (2 * mismatch - HUBER_DELTA);
        sum += i < target->pixel_count ? (1 + pixel_emphasis) * cost : cost;
    }
    return sum / STATISTICS_PER_WINDOW;
}

double reference_squared_error(Device *device, const float *picture, const float *target, Extent size,
                               Pooling pooling, int halvings) {
    Windows windows = windows_lay_out(device, size, pooling);
    ReferencePyramid of_picture = reference_pyramid(device, picture, size, halvings);
    ReferencePyramid of_target = reference_pyramid(device, target, size, halvings);
    double error = 0;
    for (int i = 0; i < windows.by_window.rows && device_ok(device); i++) {
        Window actual = describe(&of_picture, &windows.by_window, i, halvings);
        Window wanted = describe(&of_target, &windows.by_window, i, halvings);
        error += windows.area_shares[i] * mean_mismatch(&actual, &wanted, pooling.pixel_emphasis);
    }
    reference_pyramid_free(&of_picture);
    reference_pyramid_free(&of_target);
    windows_free(&windows);
    return error;
}
