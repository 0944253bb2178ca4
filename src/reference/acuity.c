#include "reference/acuity.h"

#include "cl/view/acuity.h"
#include "reference/texture.h"

#include <math.h>
#include <stdlib.h>

enum { LUMA, RED_GREEN, YELLOW_VIOLET, OPPONENTS };
static const float LUMA_OF[] = {ACUITY_LUMA};

static void to_opponents(const float *rgb, float *opponents) {
    opponents[LUMA] = LUMA_OF[RED] * rgb[RED] + LUMA_OF[GREEN] * rgb[GREEN] + LUMA_OF[BLUE] * rgb[BLUE];
    opponents[RED_GREEN] = rgb[RED] - opponents[LUMA];
    opponents[YELLOW_VIOLET] = rgb[BLUE] - opponents[LUMA];
}

static void to_shown_colour(float *pixel) {
    float luma = pixel[LUMA];
    float chroma[] = {pixel[RED_GREEN],
                      -(LUMA_OF[RED] * pixel[RED_GREEN] + LUMA_OF[BLUE] * pixel[YELLOW_VIOLET]) /
                          LUMA_OF[GREEN],
                      pixel[YELLOW_VIOLET]};
    float kept = 1;
    for (int channel = RED; channel <= BLUE; channel++) {
        float wanted = luma + chroma[channel];
        if (wanted < -ACUITY_ROUNDING || wanted > 1 + ACUITY_ROUNDING)
            kept = fminf(kept, (reference_ramp(wanted, 0, 1) - luma) / chroma[channel]);
    }
    for (int channel = RED; channel <= BLUE; channel++)
        pixel[channel] = luma + kept * chroma[channel];
}

/* A tile's pixels share the blur of the one nearest the gaze. */
static float nearest_in_tile(int index, float gaze) {
    float first = (float)(index - index % ACUITY_TILE_PX) + 0.5F;
    return fminf(fmaxf(gaze, first), first + ACUITY_TILE_PX - 1);
}

static float sigma_at(const Ring *ring, int x, int y, int opponent) {
    static const float cycles[] = {ACUITY_CENTRAL_CYCLES};
    static const float growth[] = {ACUITY_GROWTH};
    float eccentricity =
        reference_eccentricity(ring, nearest_in_tile(x, ring->gaze_x), nearest_in_tile(y, ring->gaze_y));
    float period_degrees = (1 + growth[opponent] * eccentricity / ring->pixels_per_degree) / cycles[opponent];
    return fminf(ACUITY_MAX_SIGMA_PX, ACUITY_SIGMA_PERIODS * period_degrees * ring->pixels_per_degree *
                                          reference_ramp(eccentricity, 0, ACUITY_ONSET_PX));
}

static float blurred_at(Field from, const Ring *ring, int x, int y, int opponent, bool across) {
    float sigma = sigma_at(ring, x, y, opponent);
    int reach = (int)lroundf(ACUITY_REACH_SIGMAS * sigma_at(ring, x, y, YELLOW_VIOLET));
    float sum = 0;
    float total = 0;
    for (int step = -reach; step <= reach; step++) {
        float weight = step ? expf(-powf((float)step / sigma, 2) / 2) : 1;
        sum += weight * field_at(from, x + step * across, y + step * !across)[opponent];
        total += weight;
    }
    return sum / total;
}

static void blur_axis(Field from, Field to, const Ring *ring, bool across) {
    for (int y = 0; y < to.height; y++)
        for (int x = 0; x < to.width; x++)
            for (int opponent = LUMA; opponent < OPPONENTS; opponent++)
                field_at(to, x, y)[opponent] = blurred_at(from, ring, x, y, opponent, across);
}

Field reference_acuity(Device *device, Field window, const Ring *ring) {
    Field seen = field_create(device, window.width, window.height, window.channels);
    Field between = field_create(device, window.width, window.height, window.channels);
    if (device_ok(device)) {
        for (size_t i = 0; i < field_count(window); i += (size_t)window.channels)
            to_opponents(window.values + i, seen.values + i);
        blur_axis(seen, between, ring, false);
        blur_axis(between, seen, ring, true);
        for (size_t i = 0; i < field_count(window); i += (size_t)window.channels)
            to_shown_colour(seen.values + i);
    }
    free(between.values);
    return seen;
}
