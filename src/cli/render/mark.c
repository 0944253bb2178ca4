#include "cli/render/mark.h"

#include "base/pixels.h"
#include "tool/values.h"

#include <math.h>

/* In 1x pixels, on a picture of up to PLAIN_SIDE_PX. On a larger one the mark grows. */
static const double ARM_PX = 10;
static const double HALF_STROKE_PX = 1;
static const double EDGE_PX = 1.5;
static const double PLAIN_SIDE_PX = 800;

static const uint8_t RED[RGB_BYTES] = {230, 0, 40};
static const uint8_t WHITE[RGB_BYTES] = {255, 255, 255};

Option mark_option(bool *wanted) {
    return (Option){"mark", NULL, &flag_value, wanted, .help = "draw a cross at the fixation"};
}

/* Negative inside the cross. */
static double distance_to_cross(double x, double y, double scale) {
    return fmax(fmax(fabs(x), fabs(y)) - ARM_PX * scale, fmin(fabs(x), fabs(y)) - HALF_STROKE_PX * scale);
}

static void paint(uint8_t *pixel, const uint8_t *colour, double distance) {
    double cover = fmin(fmax(0.5 - distance, 0), 1);
    for (int c = 0; c < RGB_BYTES; c++)
        pixel[c] = (uint8_t)lround(pixel[c] + cover * (colour[c] - pixel[c]));
}

static int within(double position, int side) {
    return (int)fmin(fmax(position, 0), side);
}

void mark_fixation(SideeyeImage *image, const SideeyeView *view) {
    double scale = fmax(fmax(1, view->density), fmin(image->width, image->height) / PLAIN_SIDE_PX);
    double reach = (ARM_PX + EDGE_PX) * scale + 1;
    for (int y = within(view->y - reach, image->height); y < within(view->y + reach, image->height); y++)
        for (int x = within(view->x - reach, image->width); x < within(view->x + reach, image->width); x++) {
            uint8_t *pixel = pixel_at(image, x, y);
            double distance = distance_to_cross(x + 0.5 - view->x, y + 0.5 - view->y, scale);
            paint(pixel, WHITE, distance - EDGE_PX * scale);
            paint(pixel, RED, distance);
        }
}
