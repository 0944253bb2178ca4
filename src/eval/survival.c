#include "eval/survival.h"

#include "base/numbers.h"
#include "eval/levels.h"
#include "eval/plane.h"

#include <math.h>
#include <stdlib.h>

enum {
    PATCH_PX = 24,
    PATCH_STEP_PX = PATCH_PX / 2,
    REACH_PX = 16, /* of the search for a patch, each way */
    SHIFTS = 2 * REACH_PX + 1,
    SURROUND_PX = PATCH_PX + 2 * REACH_PX,
};

static const double RING_RATIO = 1.15; /* of the outer radius to the eccentricity, and of that to the inner */
static const double BLANK_RING_RMS_LEVELS = 0.01;
static const double BLANK_PATCH_RMS_LEVELS = 2.55;
static const double FAINTEST_MATCH = 0.1; /* of a patch's contrast: a fainter trace of it counts for less */

typedef struct {
    const SideeyeView *view;
    double eccentricity_px;
} Annulus;

typedef struct {
    float at[SURROUND_PX][SURROUND_PX];
} Surround;

static bool is_within(Annulus ring, int x, int y) {
    double distance = eccentricity_px(ring.view, x, y);
    return distance > ring.eccentricity_px / RING_RATIO && distance < ring.eccentricity_px * RING_RATIO;
}

static double correlation_in_place(Plane original, Plane candidate, Annulus ring) {
    double count = 0;
    double product = 0;
    double original_energy = 0;
    double candidate_energy = 0;
    for (int y = 0; y < original.height; y++)
        for (int x = 0; x < original.width; x++) {
            if (!is_within(ring, x, y))
                continue;
            double a = original.values[y * original.width + x];
            double b = candidate.values[y * original.width + x];
            count++;
            product += a * b;
            original_energy += a * a;
            candidate_energy += b * b;
        }
    double blank_energy = count * BLANK_RING_RMS_LEVELS * BLANK_RING_RMS_LEVELS;
    if (original_energy <= blank_energy)
        return NAN;
    return product / sqrt(original_energy * fmax(candidate_energy, blank_energy));
}

static double patch_norm(Plane plane, int left, int top) {
    double energy = 0;
    for (int y = top; y < top + PATCH_PX; y++)
        for (int x = left; x < left + PATCH_PX; x++)
            energy += plane.values[y * plane.width + x] * plane.values[y * plane.width + x];
    return sqrt(energy);
}

/* All that the search for the patch at (left, top) reads, with zeros beyond the plane. */
static Surround surround_of(Plane plane, int left, int top) {
    Surround surround = {{{0}}};
    left -= REACH_PX;
    top -= REACH_PX;
    for (int y = max_int(0, top); y < min_int(plane.height, top + SURROUND_PX); y++)
        for (int x = max_int(0, left); x < min_int(plane.width, left + SURROUND_PX); x++)
            surround.at[y - top][x - left] = plane.values[y * plane.width + x];
    return surround;
}

/* The patch's greatest correlation with any place in reach, times its norm. */
static double best_match(Plane original, Plane candidate, int left, int top, double norm) {
    Surround surround = surround_of(candidate, left, top);
    double best = -INFINITY;
    for (int down = 0; down < SHIFTS; down++) {
        float products[SHIFTS] = {0};
        float energies[SHIFTS] = {0};
        for (int y = 0; y < PATCH_PX; y++)
            for (int x = 0; x < PATCH_PX; x++) {
                float value = original.values[(top + y) * original.width + left + x];
                const float *others = &surround.at[down + y][x];
                for (int across = 0; across < SHIFTS; across++) {
                    products[across] += value * others[across];
                    energies[across] += others[across] * others[across];
                }
            }
        for (int across = 0; across < SHIFTS; across++)
            best = fmax(best, products[across] / fmax(sqrtf(energies[across]), FAINTEST_MATCH * norm));
    }
    return best;
}

static double correlation_nearby(Plane original, Plane candidate, Annulus ring) {
    double matches = 0;
    double norms = 0;
    for (int top = 0; top + PATCH_PX <= original.height; top += PATCH_STEP_PX)
        for (int left = 0; left + PATCH_PX <= original.width; left += PATCH_STEP_PX) {
            if (!is_within(ring, left + PATCH_PX / 2, top + PATCH_PX / 2))
                continue;
            double norm = patch_norm(original, left, top);
            if (norm < BLANK_PATCH_RMS_LEVELS * PATCH_PX)
                continue;
            matches += best_match(original, candidate, left, top, norm);
            norms += norm;
        }
    return norms > 0 ? matches / norms : NAN;
}

static const struct {
    Band band;
    double (*correlate)(Plane original, Plane candidate, Annulus ring);
    size_t offset; /* in a SideeyeComparison */
} FIGURES[] = {
    {{0.7, 4}, correlation_nearby, offsetof(SideeyeComparison, shape)},
    {{1, 2}, correlation_in_place, offsetof(SideeyeComparison, fine_position)},
    {{4, 8}, correlation_in_place, offsetof(SideeyeComparison, coarse_position)},
};

void survival_measure(Device *device, const SideeyeImage *picture, const SideeyeView *view, double ring_px,
                      const SideeyeImage *candidates, int count, SideeyeComparison *comparisons) {
    for (int figure = 0; figure < COUNT_OF(FIGURES); figure++) {
        Plane original = plane_of_band(picture, FIGURES[figure].band);
        for (int i = 0; i < count; i++) {
            Plane candidate = plane_of_band(&candidates[i], FIGURES[figure].band);
            double *result = (double *)((char *)&comparisons[i] + FIGURES[figure].offset);
            if (original.values && candidate.values)
                *result = FIGURES[figure].correlate(original, candidate, (Annulus){view, ring_px});
            else
                device_fail(device, SIDEEYE_ERROR_MEMORY, "out of memory");
            free(candidate.values);
        }
        free(original.values);
    }
}
