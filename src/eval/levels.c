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

static double mean_within(const SideeyeImage *a, const SideeyeImage *b, const SideeyeView *view,
                          double radius_px) {
    double sum = 0;
    double count = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++) {
            if (eccentricity_px(view, x, y) > radius_px)
                continue;
            int first = RGB_BYTES * (y * a->width + x);
            for (int i = first; i < first + RGB_BYTES; i++)
                sum += abs(a->pixels[i] - b->pixels[i]);
            count += RGB_BYTES;
        }
    return count > 0 ? sum / count : NAN;
}

double levels_apart(const SideeyeImage *a, const SideeyeImage *b) {
    return mean_within(a, b, &(SideeyeView){0}, INFINITY);
}

double levels_apart_in_fovea(const SideeyeImage *a, const SideeyeImage *b, const SideeyeView *view) {
    return mean_within(a, b, view, view->fovea_px - RIM_DOUBT_PX);
}
