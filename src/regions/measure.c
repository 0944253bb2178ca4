/* One region in one glance. */
#include "regions/measure.h"

#include "base/error.h"
#include "regions/shape.h"

#include <math.h>

enum { SURROUND = 12 }; /* samples around the region */
_Static_assert(SURROUND >= SHAPE_MARGIN + SHAPE_SLACK, "the surround's border serves the shape too");

static const double REACH_ECCENTRICITIES = 0.06; /* how far a region may move and still be found */
static const double NOTICEABLE_CONTRAST = 2.3;

static double sum_in(Plane plane, Box box, Shift shift) {
    double sum = 0;
    for (int y = box.y + shift.y; y < box.y + shift.y + box.height; y++)
        for (int x = box.x + shift.x; x < box.x + shift.x + box.width; x++)
            sum += plane.values[y * plane.width + x];
    return sum;
}

/* The region's mean less its surround's. A gap between them keeps a bent edge from counting for both. */
static double contrast_in(Plane plane, Box region, Shift shift) {
    Box gap = box_grown(region, SHAPE_MARGIN);
    Box outer = box_grown(region, SURROUND);
    double surround = (sum_in(plane, outer, shift) - sum_in(plane, gap, shift)) /
                      (outer.width * outer.height - gap.width * gap.height);
    return sum_in(plane, region, shift) / (region.width * region.height) - surround;
}

/* Only contrast in the original's direction counts: a red button that turns green has kept none. */
static SideeyeSurvival survival_at(const Cutout *original, const Cutout *seen, ShapeMatch match) {
    double energy = 0;
    double product = 0;
    for (int c = 0; c < LAB_CHANNELS; c++) {
        double before = contrast_in(original->colour[c], original->region, (Shift){0, 0});
        energy += before * before;
        product += before * contrast_in(seen->colour[c], seen->region, match.shift);
    }
    double contrast = sqrt(energy);
    double colour = contrast < NOTICEABLE_CONTRAST ? NAN : fmax(0, fmin(1, product / energy));
    return (SideeyeSurvival){match.shape, colour, contrast};
}

static int reach_of(const SideeyeView *view, SideeyeRegion region) {
    double distance =
        hypot(region.x + region.width / 2.0 - view->x, region.y + region.height / 2.0 - view->y);
    double eccentricity = view->uniform_px > 0 ? view->uniform_px : distance;
    return (int)ceil(fmin(REACH_ECCENTRICITIES * eccentricity / cutout_step_px(region), SHAPE_MAX_REACH));
}

SideeyeStatus region_check(const SideeyeImage *picture, SideeyeRegion region, SideeyeError *error) {
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
        region.width > picture->width - region.x || region.height > picture->height - region.y)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "the region %d,%d,%d,%d is not within the picture's %dx%d", region.x, region.y,
                         region.width, region.height, picture->width, picture->height);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_measure_region(const SideeyeImage *picture, const SideeyeImage *glance,
                                     const SideeyeView *view, SideeyeRegion region, SideeyeSurvival *survival,
                                     SideeyeError *error) {
    if (!picture->pixels || !glance->pixels || glance->width != picture->width ||
        glance->height != picture->height)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the glance must have the picture's size");
    SideeyeStatus status = region_check(picture, region, error);
    if (status)
        return status;
    int reach = reach_of(view, region);
    Cutout original = {0};
    Cutout seen = {0};
    ShapeMatch match;
    if (cutout_make(picture, region, reach + SURROUND, &original) &&
        cutout_make(glance, region, reach + SURROUND, &seen) && shape_match(&original, &seen, reach, &match))
        *survival = survival_at(&original, &seen, match);
    else
        status = error_out_of_memory(error);
    cutout_free(&original);
    cutout_free(&seen);
    return status;
}
