#include "eval/plane.h"

#include "base/numbers.h"
#include "base/vectorised.h"
#include "image/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Plane plane_create(int width, int height) {
    return (Plane){width, height, calloc((size_t)width * (size_t)height, sizeof(float))};
}

static double bell(int offset, double sigma) {
    return exp(-0.5 * offset * offset / (sigma * sigma));
}

static void fill_weights(double sigma, int reach, float *weights) {
    double total = 0;
    for (int offset = -reach; offset <= reach; offset++)
        total += bell(offset, sigma);
    for (int offset = -reach; offset <= reach; offset++)
        weights[reach + offset] = (float)(bell(offset, sigma) / total);
}

VECTORISED static void add_scaled(const float *restrict from, float gain, float *restrict to, int count) {
    for (int x = 0; x < count; x++)
        to[x] += gain * from[x];
}

/* Adds `gain` times the blur of `from` to `to`: a row at a time, blurred down the columns and then along. */
static bool add_blurred(Plane from, double sigma, float gain, Plane to) {
    int reach = (int)lround(BLUR_REACH_SIGMAS * sigma);
    int taps = 2 * reach + 1;
    int width = from.width;
    size_t row_values = 2 * ((size_t)width + (size_t)reach);
    float *weights = from.values && to.values ? malloc(((size_t)taps + row_values) * sizeof *weights) : NULL;
    if (!weights)
        return false;
    float *down = weights + taps + reach; // with a margin of `reach` on each side
    float *along = down + width + reach;
    fill_weights(sigma, reach, weights);
    for (int y = 0; y < from.height; y++) {
        memset(down - reach, 0, row_values * sizeof *down);
        for (int tap = 0; tap < taps; tap++)
            add_scaled(from.values + mirror_index(y + tap - reach, from.height) * width, weights[tap], down,
                       width);
        for (int i = 0; i < reach; i++) {
            down[-1 - i] = down[mirror_index(-1 - i, width)];
            down[width + i] = down[mirror_index(width + i, width)];
        }
        for (int tap = 0; tap < taps; tap++)
            add_scaled(down + tap - reach, weights[tap], along, width);
        add_scaled(along, gain, to.values + y * width, width);
    }
    free(weights);
    return true;
}

Plane plane_band(Plane plane, Band band) {
    Plane features = plane_create(plane.width, plane.height);
    if (add_blurred(plane, band.narrow_sigma_px, 1, features) &&
        add_blurred(plane, band.wide_sigma_px, -1, features))
        return features;
    free(features.values);
    return (Plane){0};
}

Plane plane_of_band(const SideeyeImage *image, SideeyeRegion box, Band band) {
    Plane grey = plane_create(box.width, box.height);
    for (int y = 0; grey.values && y < box.height; y++)
        for (int x = 0; x < box.width; x++) {
            const uint8_t *pixel = pixel_at(image, box.x + x, box.y + y);
            grey.values[y * box.width + x] = (float)(pixel[0] + pixel[1] + pixel[2]) / RGB_BYTES;
        }
    Plane features = plane_band(grey, band);
    free(grey.values);
    return features;
}

double plane_energy(Plane plane, SideeyeRegion box) {
    double energy = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            energy += plane.values[y * plane.width + x] * plane.values[y * plane.width + x];
    return energy;
}
