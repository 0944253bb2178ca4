#include "eval/survival.h"

#include "base/numbers.h"
#include "eval/levels.h"
#include "eval/patch.h"

#include <math.h>
#include <stdlib.h>

enum { PATCH_STEP_PX = PATCH_PX / 2 };

static const double RING_RATIO = 1.15; /* of the outer radius to the eccentricity, and of that to the inner */
static const double BLANK_RING_RMS_LEVELS = 0.01;

typedef struct {
    const SideeyeView *view;
    double eccentricity_px;
} Annulus;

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

static double correlation_nearby(Plane original, Plane candidate, Annulus ring) {
    double matches = 0;
    double norms = 0;
    for (int top = 0; top + PATCH_PX <= original.height; top += PATCH_STEP_PX)
        for (int left = 0; left + PATCH_PX <= original.width; left += PATCH_STEP_PX) {
            if (!is_within(ring, left + PATCH_PX / 2, top + PATCH_PX / 2))
                continue;
            Patch patch = patch_at(original, left, top);
            if (patch_is_blank(patch))
                continue;
            matches += patch.norm * patch_search(patch, candidate).best.correlation;
            norms += patch.norm;
        }
    return norms > 0 ? matches / norms : NAN;
}

static const struct {
    Band band;
    double (*correlate)(Plane original, Plane candidate, Annulus ring);
    size_t offset; /* in a SideeyeComparison */
} FIGURES[] = {
    {SHAPE_BAND, correlation_nearby, offsetof(SideeyeComparison, shape)},
    {{1, 2}, correlation_in_place, offsetof(SideeyeComparison, fine_position)},
    {{4, 8}, correlation_in_place, offsetof(SideeyeComparison, coarse_position)},
};

/* Only the part of a picture that can reach the ring is looked at. */
void survival_measure(Device *device, const SideeyeImage *picture, const SideeyeView *view, double ring_px,
                      const SideeyeImage *candidates, int count, SideeyeComparison *comparisons) {
    for (int figure = 0; figure < COUNT_OF(FIGURES); figure++) {
        Band band = FIGURES[figure].band;
        double margin_px = PATCH_PX + PATCH_REACH_PX + BLUR_REACH_SIGMAS * band.wide_sigma_px;
        SideeyeRegion box =
            box_around_fixation(picture, view, ring_px * RING_RATIO + margin_px, PATCH_STEP_PX);
        const SideeyeView in_box = {.x = view->x - box.x, .y = view->y - box.y};
        Plane original = plane_of_band(picture, box, band);
        for (int i = 0; i < count; i++) {
            Plane candidate = plane_of_band(&candidates[i], box, band);
            double *result = (double *)((char *)&comparisons[i] + FIGURES[figure].offset);
            if (original.values && candidate.values)
                *result = FIGURES[figure].correlate(original, candidate, (Annulus){&in_box, ring_px});
            else
                device_fail(device, SIDEEYE_ERROR_MEMORY, "out of memory");
            free(candidate.values);
        }
        free(original.values);
    }
}
