#include "eval/plane.h"

#include "base/numbers.h"
#include "image/image.h"

#include <math.h>
#include <stdlib.h>

static const double BLUR_REACH_SIGMAS = 4;

static Plane plane_create(Device *device, int width, int height) {
    return (Plane){width, height, device_host_alloc(device, (size_t)width * (size_t)height, sizeof(float))};
}

static double bell(int offset, double sigma) {
    return exp(-0.5 * offset * offset / (sigma * sigma));
}

/* Adds `gain` times `from`, blurred down its columns and then transposed, to `to`. Whole rows are summed,
 * which compilers vectorise. */
static void add_blurred_transpose(Device *device, Plane from, double sigma, float gain, Plane to) {
    if (!from.values || !to.values)
        return;
    int reach = (int)lround(BLUR_REACH_SIGMAS * sigma);
    double total = 0;
    for (int offset = -reach; offset <= reach; offset++)
        total += bell(offset, sigma);
    float *sums = device_host_alloc(device, (size_t)from.width, sizeof *sums);
    for (int y = 0; sums && y < from.height; y++) {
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
}

static void add_blurred(Device *device, Plane from, double sigma, float gain, Plane to) {
    Plane turned = plane_create(device, from.height, from.width);
    add_blurred_transpose(device, from, sigma, 1, turned);
    add_blurred_transpose(device, turned, sigma, gain, to);
    free(turned.values);
}

Plane plane_of_band(Device *device, const SideeyeImage *image, Band band) {
    Plane grey = plane_create(device, image->width, image->height);
    for (int i = 0; grey.values && i < image->width * image->height; i++) {
        const uint8_t *pixel = image->pixels + RGB_BYTES * i;
        grey.values[i] = (float)(pixel[0] + pixel[1] + pixel[2]) / RGB_BYTES;
    }
    Plane features = plane_create(device, image->width, image->height);
    add_blurred(device, grey, band.narrow_sigma_px, 1, features);
    add_blurred(device, grey, band.wide_sigma_px, -1, features);
    free(grey.values);
    return features;
}
