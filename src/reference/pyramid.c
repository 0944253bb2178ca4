#include "reference/pyramid.h"

#include "base/numbers.h"
#include "vision/statistics/pyramid.h"

#include <math.h>
#include <stdlib.h>

double reference_opponent(const float *rgb, int channel) {
    static const double axes[OPPONENT_CHANNELS][3] = {{1, 1, 1}, {1, 0, -1}, {1, -2, 1}};
    const double *axis = axes[channel];
    double along = axis[0] * (rgb[0] - 0.5) + axis[1] * (rgb[1] - 0.5) + axis[2] * (rgb[2] - 0.5);
    return along / sqrt(3 * (axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]));
}

/* Past the picture's end, the last pixel fades to the first. */
static double fade_to_first(int position, int size, int padded_size) {
    double t = position < size ? 0 : (position - size + 0.5) / (padded_size - size);
    return t * t * (3 - 2 * t);
}

static void pad_channel(double complex *plane, Extent padded, const float *picture, Extent size,
                        int channel) {
    for (int y = 0; y < padded.height; y++)
        for (int x = 0; x < padded.width; x++) {
            double right = fade_to_first(x, size.width, padded.width);
            double down = fade_to_first(y, size.height, padded.height);
            int column = min_int(x, size.width - 1);
            int row = min_int(y, size.height - 1) * size.width;
            plane[y * padded.width + x] =
                (1 - down) * (1 - right) * reference_opponent(&picture[4 * (size_t)(row + column)], channel) +
                (1 - down) * right * reference_opponent(&picture[4 * (size_t)row], channel) +
                down * (1 - right) * reference_opponent(&picture[4 * (size_t)column], channel) +
                down * right * reference_opponent(picture, channel);
        }
}

/* The quarter turn over which a filter pair hands over, in the octave above `edge`. */
static double handover(double radius, double edge) {
    return radius <= edge ? 0 : M_PI / 2 * fmin(log2(radius / edge), 1);
}

static double band_pass(double radius, double peak) {
    return cos(handover(radius, peak)) * sin(handover(radius, peak / 2));
}

/* u and v are 1 at the level's Nyquist limit. */
static double gain(int level, int map, double u, double v) {
    double radius = hypot(u, v);
    if (level == PIXEL_LEVEL)
        return map == MAP_RESIDUAL ? sin(handover(radius, 0.5)) : 1;
    if (map < MAP_BAND)
        return map == MAP_RESIDUAL ? cos(handover(radius, 0.5)) : band_pass(radius, 0.5);
    double lobe = fmax(0, cos(atan2(v, u) - (map - MAP_BAND) % ORIENTATIONS * M_PI / ORIENTATIONS));
    return 1.79 * pow(lobe, 3) * band_pass(radius, map < MAP_PARENT ? 0.5 : 0.25);
}

static void fill_map(Device *device, ReferenceLevel *level, int index, int map,
                     const double complex *spectrum, Extent full) {
    Extent size = level->padded;
    for (int v = -size.height / 2; v < size.height / 2; v++)
        for (int u = -size.width / 2; u < size.width / 2; u++)
            *reference_sample(level, map, (u + size.width) % size.width, (v + size.height) % size.height) =
                spectrum[(v + full.height) % full.height * full.width + (u + full.width) % full.width] *
                gain(index, map, 2.0 * u / size.width, 2.0 * v / size.height) / (full.width * full.height);
    reference_dft(device, reference_sample(level, map, 0, 0), size, 1);
}

static int channel_of(int map) {
    return map >= MAP_COLOUR && map < MAP_BAND ? map - MAP_COLOUR : 0;
}

ReferencePyramid reference_pyramid(Device *device, const float *picture, Extent size, int halvings) {
    ReferencePyramid pyramid;
    Extent full = pyramid_padded(size);
    size_t area = (size_t)full.width * (size_t)full.height;
    for (int index = 0; index < LEVELS; index++) {
        int step = 1 << (index == PIXEL_LEVEL ? halvings : index);
        pyramid.levels[index] =
            (ReferenceLevel){step,
                             {divide_up(size.width, step), divide_up(size.height, step)},
                             {full.width / step, full.height / step},
                             device_host_alloc(device, MAP_COUNT * area, sizeof(double complex))};
    }
    const ReferenceLevel *pixels = &pyramid.levels[PIXEL_LEVEL];
    double complex *spectrum = device_host_alloc(device, area, sizeof *spectrum);
    for (int channel = 0; channel < OPPONENT_CHANNELS && device_ok(device); channel++) {
        pad_channel(spectrum, pixels->padded, picture, pixels->picture, channel);
        reference_dft(device, spectrum, pixels->padded, -1);
        for (int index = halvings; index < LEVELS; index++)
            for (int map = 0; map < (index == PIXEL_LEVEL ? MAP_BAND : MAP_COUNT); map++)
                if (channel_of(map) == channel)
                    fill_map(device, &pyramid.levels[index], index, map, spectrum, pixels->padded);
    }
    free(spectrum);
    return pyramid;
}

void reference_pyramid_free(ReferencePyramid *pyramid) {
    for (int index = 0; index < LEVELS; index++)
        free(pyramid->levels[index].maps);
}
