#include "regions/cutout.h"

#include "base/numbers.h"
#include "image/image.h"

#include <math.h>
#include <stdlib.h>

static const double SAMPLES_A_SIDE = 40; /* of a square region */
static const Band EDGE_BAND = {0.7, 3};

/* From linear sRGB, with each row divided by the white point's value. */
static const float TO_XYZ[LAB_CHANNELS][RGB_BYTES] = {
    {0.4339F, 0.3762F, 0.1899F}, {0.2126F, 0.7152F, 0.0722F}, {0.0177F, 0.1095F, 0.8728F}};

int cutout_step_px(SideeyeRegion region) {
    return max_int(1, (int)lround(sqrt((double)region.width * region.height) / SAMPLES_A_SIDE));
}

static float linear_light(float level) {
    float value = level / 255;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

/* Most of a design is flat, so the last conversion is kept. */
typedef struct {
    float levels[RGB_BYTES], lab[LAB_CHANNELS];
} Colour;

static void set_colour(Colour *colour, const float levels[RGB_BYTES]) {
    if (levels[0] == colour->levels[0] && levels[1] == colour->levels[1] && levels[2] == colour->levels[2])
        return;
    float light[RGB_BYTES] = {linear_light(levels[0]), linear_light(levels[1]), linear_light(levels[2])};
    float f[LAB_CHANNELS];
    for (int c = 0; c < LAB_CHANNELS; c++) {
        float t = TO_XYZ[c][0] * light[0] + TO_XYZ[c][1] * light[1] + TO_XYZ[c][2] * light[2];
        f[c] = t > 0.008856F ? cbrtf(t) : 7.787F * t + 16.0F / 116;
    }
    *colour = (Colour){{levels[0], levels[1], levels[2]},
                       {116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])}};
}

/* Of the square's pixels within the image, or of the nearest if there are none. */
static void mean_levels(const SideeyeImage *image, int left, int top, int side, float levels[RGB_BYTES]) {
    int right = clamp_int(left + side, 1, image->width);
    int bottom = clamp_int(top + side, 1, image->height);
    left = clamp_int(left, 0, right - 1);
    top = clamp_int(top, 0, bottom - 1);
    int sums[RGB_BYTES] = {0};
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            for (int c = 0; c < RGB_BYTES; c++)
                sums[c] += image->pixels[RGB_BYTES * (y * image->width + x) + c];
    for (int c = 0; c < RGB_BYTES; c++)
        levels[c] = (float)sums[c] / (float)((right - left) * (bottom - top));
}

bool cutout_make(const SideeyeImage *image, SideeyeRegion region, int border, Cutout *cutout) {
    int step = cutout_step_px(region);
    *cutout =
        (Cutout){.region = {border, border, divide_up(region.width, step), divide_up(region.height, step)}};
    Box whole = box_grown(cutout->region, border);
    for (int c = 0; c < LAB_CHANNELS; c++) {
        cutout->colour[c] = plane_create(whole.width, whole.height);
        if (!cutout->colour[c].values)
            return false;
    }
    Colour colour = {.levels = {NAN}};
    for (int y = 0; y < whole.height; y++)
        for (int x = 0; x < whole.width; x++) {
            float levels[RGB_BYTES];
            mean_levels(image, region.x + (x - border) * step, region.y + (y - border) * step, step, levels);
            set_colour(&colour, levels);
            for (int c = 0; c < LAB_CHANNELS; c++)
                cutout->colour[c].values[y * whole.width + x] = colour.lab[c];
        }
    for (int c = 0; c < LAB_CHANNELS; c++) {
        cutout->edges[c] = plane_band(cutout->colour[c], EDGE_BAND);
        if (!cutout->edges[c].values)
            return false;
    }
    return true;
}

void cutout_free(Cutout *cutout) {
    for (int c = 0; c < LAB_CHANNELS; c++) {
        free(cutout->colour[c].values);
        free(cutout->edges[c].values);
    }
    *cutout = (Cutout){0};
}
