#include "bench/picture.h"
#include "base/pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVELS = 256,
    GRAIN_LEVELS = 8,
    LARGEST_PATCH_PX = 256,
    SMALLEST_PATCH_PX = 4,
    MAX_MEAN_SHIFT_LEVELS = 24,
};

/* POSIX fixes the sequence of nrand48, so the picture is the same everywhere. */
static int random_below(unsigned short state[3], int limit) {
    return (int)(nrand48(state) % limit);
}

static void paint_patch(const SideeyeImage *picture, int left, int top, int right, int bottom,
                        unsigned short state[3]) {
    int colour[RGB_BYTES];
    for (int c = 0; c < RGB_BYTES; c++)
        colour[c] = random_below(state, LEVELS - GRAIN_LEVELS);
    for (int y = top; y < bottom && y < picture->height; y++)
        for (int x = left; x < right && x < picture->width; x++) {
            int grain = random_below(state, GRAIN_LEVELS);
            for (int c = 0; c < RGB_BYTES; c++)
                pixel_at(picture, x, y)[c] = (uint8_t)(colour[c] + grain);
        }
}

void paint_test_picture(const SideeyeImage *picture) {
    unsigned short state[3] = {1, 2, 3};
    paint_patch(picture, 0, 0, picture->width, picture->height, state);
    // Each halving of the size covers about as much of the picture as the one before.
    for (int side = LARGEST_PATCH_PX; side >= SMALLEST_PATCH_PX; side /= 2)
        for (int i = 0; i <= picture->width * picture->height / (side * side); i++) {
            int left = random_below(state, picture->width);
            int top = random_below(state, picture->height);
            int right = left + 1 + random_below(state, side);
            int bottom = top + 1 + random_below(state, side);
            paint_patch(picture, left, top, right, bottom, state);
        }
}

bool are_equal(const SideeyeImage *a, const SideeyeImage *b) {
    return memcmp(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height * RGB_BYTES) == 0;
}

const char *find_fault(const SideeyeImage *picture, const SideeyeImage *glance, const SideeyeView *view) {
    long changed = 0;
    long shift = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const uint8_t *before = pixel_at(picture, x, y);
            const uint8_t *after = pixel_at(glance, x, y);
            if (memcmp(before, after, RGB_BYTES) == 0)
                continue;
            if (hypot(x + 0.5 - view->x, y + 0.5 - view->y) < view->fovea_px)
                return "the model changed the fovea";
            changed++;
            for (int c = 0; c < RGB_BYTES; c++)
                shift += after[c] - before[c];
        }
    if (!changed)
        return "the model changed nothing, as happens when a picture is flat or fits in the fovea";
    if (labs(shift) > changed * RGB_BYTES * MAX_MEAN_SHIFT_LEVELS)
        return "the model darkened or bleached the periphery";
    return NULL;
}
