#include "eval/plane.h"

#include "base/numbers.h"
#include "image/image.h"

#include <math.h>
#include <stdlib.h>

static const double BLUR_REACH_SIGMAS = 4;

Plane plane_create(int width, int height) {
    return (Plane){width, height, calloc((size_t)width * (size_t)height, sizeof(float))};
}

static double bell(int offset, double sigma) {
    return exp(-0.5 * offset * offset / (sigma * sigma));
}

/* Adds `gain` times `from`, blurred down its columns and then transposed, to `to`. Whole rows are summed,
 * which compilers vectorise. */
static bool add_blurred_transpose(Plane from, double sigma, float gain, Plane to) {
    float *sums = from.values && to.values ? calloc((size_t)from.width, sizeof *sums) : NULL;
    if (!sums)
        return false;
    int reach = (int)lround(BLUR_REACH_SIGMAS * sigma);
    double total = 0;
    for (int offset = -reach; offset <= reach; offset++)
        total += bell(offset, sigma);
    for (int y = 0; y < from.height; y++) {
        for (int offset = -reach; offset <= reach; offset++) {
            const float *row = from.values + mirror_index(y + offset, from.height) * from.width;
            float weight = (float)(bell(offset, sigma) / total);
            for (int x = 0; x < from.width; x++)
                sums[x] += weight * row[x];
        }
        for (int x = 0; x < from.width; x++) {
            to.values[x * to.width + y] += gain * sums[x];
            sums[x] = 0;
        }
    }
    free(sums);
    return true;
}

static bool add_blurred(Plane from, double sigma, float gain, Plane to) {
    Plane turned = plane_create(from.height, from.width);
    bool done =
        add_blurred_transpose(from, sigma, 1, turned) && add_blurred_transpose(turned, sigma, gain, to);
    free(turned.values);
    return done;
}

Plane plane_band(Plane plane, Band band) {
    Plane features = plane_create(plane.width, plane.height);
    if (add_blurred(plane, band.narrow_sigma_px, 1, features) &&
        add_blurred(plane, band.wide_sigma_px, -1, features))
        return features;
    free(features.values);
    return (Plane){0};
}

Plane plane_of_band(const SideeyeImage *image, Band band) {
    Plane grey = plane_create(image->width, image->height);
    for (int i = 0; grey.values && i < image->width * image->height; i++) {
        const uint8_t *pixel = image->pixels + RGB_BYTES * i;
        grey.values[i] = (float)(pixel[0] + pixel[1] + pixel[2]) / RGB_BYTES;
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
