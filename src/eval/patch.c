#include "eval/patch.h"

#include "base/numbers.h"
#include "base/vectorised.h"
#include "eval/shifts.h"

#include <math.h>

enum {
    SHIFTS = 2 * PATCH_REACH_PX + 1,
    SURROUND_PX = PATCH_PX + 2 * PATCH_REACH_PX,
};

static const double BLANK_RMS_LEVELS = 2.55;
static const double FAINTEST_MATCH = 0.1; /* of a patch's contrast: a fainter trace of it counts for less */

typedef struct {
    float values[SURROUND_PX * SURROUND_PX];
} Surround;

Patch patch_at(Plane plane, int left, int top) {
    return (Patch){plane, left, top,
                   sqrt(plane_energy(plane, (SideeyeRegion){left, top, PATCH_PX, PATCH_PX}))};
}

bool patch_is_blank(Patch patch) {
    return patch.norm < BLANK_RMS_LEVELS * PATCH_PX;
}

/* All that the search for the patch at (left, top) reads, with zeros beyond the plane. */
static Surround surround_of(Plane plane, int left, int top) {
    Surround surround = {{0}};
    left -= PATCH_REACH_PX;
    top -= PATCH_REACH_PX;
    for (int y = max_int(0, top); y < min_int(plane.height, top + SURROUND_PX); y++)
        for (int x = max_int(0, left); x < min_int(plane.width, left + SURROUND_PX); x++)
            surround.values[(y - top) * SURROUND_PX + x - left] = plane.values[y * plane.width + x];
    return surround;
}

static void consider(Matches *matches, Patch patch, int across, int down, float product, float energy) {
    double least_norm = FAINTEST_MATCH * patch.norm;
    double norm = fmax(sqrtf(energy), least_norm);
    Match match = {patch.left + across - PATCH_REACH_PX, patch.top + down - PATCH_REACH_PX,
                   product / (norm * patch.norm), norm, norm == least_norm};
    if (match.correlation > matches->best.correlation)
        matches->best = match;
    if (match.correlation < matches->most_inverted.correlation)
        matches->most_inverted = match;
}

VECTORISED static void add_row_of_shifts(Patch patch, const float *surround, float *restrict products,
                                         float *restrict energies) {
    SideeyeRegion box = {patch.left, patch.top, PATCH_PX, PATCH_PX};
    add_shifted_products(patch.plane, box, surround, SURROUND_PX, SHIFTS, products, energies);
}

Matches patch_search(Patch patch, Plane candidate) {
    Surround surround = surround_of(candidate, patch.left, patch.top);
    Matches matches = {.best.correlation = -INFINITY, .most_inverted.correlation = INFINITY};
    for (int down = 0; down < SHIFTS; down++) {
        float products[SHIFTS] = {0};
        float energies[SHIFTS] = {0};
        add_row_of_shifts(patch, surround.values + down * SURROUND_PX, products, energies);
        for (int across = 0; across < SHIFTS; across++)
            consider(&matches, patch, across, down, products[across], energies[across]);
    }
    return matches;
}
