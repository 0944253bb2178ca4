#include "eval/levels.h"

#include "image/image.h"

#include <math.h>
#include <stdlib.h>

/* Kernels round distances, so they may put a pixel this near the fovea's rim on either side of it. */
static const double RIM_DOUBT_PX = 0.1;

double eccentricity_px(const SideeyeView *view, int x, int y) {
    double dx = x + 0.5 - view->x;
    double dy = y + 0.5 - view->y;
    return sqrt(dx * dx + dy * dy);
}

static void cover(double centre, double radius, int length, int step, int *first, int *count) {
    *first = (int)fmin(fmax(centre - radius, 0), length - 1) / step * step;
    *count = (int)fmin(fmax(ceil(centre + radius), *first + 1), length) - *first;
}

SideeyeRegion box_around_fixation(const SideeyeImage *image, const SideeyeView *view, double radius_px,
                                  int step_px) {
    SideeyeRegion box;
    cover(view->x, radius_px, image->width, step_px, &box.x, &box.width);
    cover(view->y, radius_px, image->height, step_px, &box.y, &box.height);
    return box;
}

static uint64_t total_apart(const uint8_t *a, const uint8_t *b, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (uint64_t)abs(a[i] - b[i]);
    return total;
}

double levels_apart(const SideeyeImage *a, const SideeyeImage *b) {
    size_t count = (size_t)a->width * (size_t)a->height * RGB_BYTES;
    return (double)total_apart(a->pixels, b->pixels, count) / (double)count;
}

double levels_apart_in_fovea(const SideeyeImage *a, const SideeyeImage *b, const SideeyeView *view) {
    SideeyeRegion box = box_around_fixation(a, view, view->fovea_px, 1);
    double sum = 0;
    double count = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (eccentricity_px(view, x, y) <= view->fovea_px - RIM_DOUBT_PX) {
                sum += (double)total_apart(pixel_at(a, x, y), pixel_at(b, x, y), RGB_BYTES);
                count += RGB_BYTES;
            }
    return count > 0 ? sum / count : NAN;
}
