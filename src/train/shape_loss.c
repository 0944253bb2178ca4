#include "train/shape_loss.h"

#include "base/numbers.h"
#include "eval/patch.h"

#include <math.h>
#include <stdlib.h>

enum { LEVELS_IN_ONE = 255, COLOURS = 3 };
enum { LEAST_MARGIN_PX = 8 }; /* so that a shift out of the crop does not pass for a loss of shape */

static Plane read_features(Device *device, const Buffer *colours, int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    cl_float4 *pixels = device_host_alloc(device, count, sizeof *pixels);
    buffer_read(device, colours, pixels, count * sizeof *pixels);
    Plane grey = plane_create(width, height);
    for (size_t i = 0; pixels && grey.values && i < count; i++)
        grey.values[i] = (pixels[i].s[0] + pixels[i].s[1] + pixels[i].s[2]) * LEVELS_IN_ONE / COLOURS;
    Plane features = plane_band(grey, (Band)SHAPE_BAND);
    free(pixels);
    free(grey.values);
    return features;
}

/* A negative keeps a shape just as well. */
static Match strongest_match(Patch patch, Plane candidate) {
    Matches matches = patch_search(patch, candidate);
    return matches.best.correlation > -matches.most_inverted.correlation ? matches.best
                                                                         : matches.most_inverted;
}

/* Adds the derivative of the match's correlation, times `gain`. */
static void add_slopes(Patch patch, Plane result, Match match, double gain, Plane slopes) {
    double by_patch = gain / (patch.norm * match.norm);
    double by_result = match.is_faint ? 0 : gain * match.correlation / (match.norm * match.norm);
    for (int y = max_int(0, -match.top); y < min_int(PATCH_PX, result.height - match.top); y++)
        for (int x = max_int(0, -match.left); x < min_int(PATCH_PX, result.width - match.left); x++) {
            int at = (match.top + y) * result.width + match.left + x;
            float own = patch.plane.values[(patch.top + y) * patch.plane.width + patch.left + x];
            slopes.values[at] += (float)(by_patch * own - by_result * result.values[at]);
        }
}

/* The mean, over patches that tile the middle, of their contrast times the excess correlation. */
static double compare_patches(Plane picture, Plane result, Plane target, Plane slopes) {
    int columns = max_int(0, picture.width - 2 * LEAST_MARGIN_PX) / PATCH_PX;
    int rows = max_int(0, picture.height - 2 * LEAST_MARGIN_PX) / PATCH_PX;
    double loss = 0;
    for (int i = 0; i < columns * rows; i++) {
        Patch patch = patch_at(picture, (picture.width - columns * PATCH_PX) / 2 + i % columns * PATCH_PX,
                               (picture.height - rows * PATCH_PX) / 2 + i / columns * PATCH_PX);
        if (patch_is_blank(patch))
            continue;
        Match match = strongest_match(patch, result);
        double sign = match.correlation < 0 ? -1 : 1;
        double excess = sign * match.correlation - fabs(strongest_match(patch, target).correlation);
        if (excess <= 0)
            continue;
        double weight = patch.norm / (PATCH_PX * LEVELS_IN_ONE * columns * rows);
        loss += weight * excess;
        add_slopes(patch, result, match, sign * weight * LEVELS_IN_ONE / COLOURS, slopes);
    }
    return loss;
}

double shape_loss_measure(Device *device, int width, int height, const Buffer *picture, const Buffer *result,
                          const Buffer *target, Buffer *slopes) {
    Plane of_picture = read_features(device, picture, width, height);
    Plane of_result = read_features(device, result, width, height);
    Plane of_target = read_features(device, target, width, height);
    Plane by_features = plane_create(width, height);
    Plane by_colours = {0};
    double loss = 0;
    if (of_picture.values && of_result.values && of_target.values && by_features.values) {
        loss = compare_patches(of_picture, of_result, of_target, by_features);
        by_colours = plane_band(by_features, (Band)SHAPE_BAND); /* a mirrored blur is its own adjoint */
    }
    if (by_colours.values)
        buffer_write(device, slopes, by_colours.values, (size_t)width * (size_t)height * sizeof(float));
    else
        device_fail(device, SIDEEYE_ERROR_MEMORY, "out of memory");
    Plane planes[] = {of_picture, of_result, of_target, by_features, by_colours};
    for (int i = 0; i < COUNT_OF(planes); i++)
        free(planes[i].values);
    return loss;
}
