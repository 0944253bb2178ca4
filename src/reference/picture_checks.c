/* Twins of cl/view/rings.cl and blur.cl, on levels from 0 to 255. Errors are in levels. */
#include "models/model.h"
#include "reference/picture.h"
#include "reference/view_checks.h"
#include "vision/rings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A model that changes nothing leaves the fade and the switch from each ring to the next. */
static const Buffer *unchanged(Device *device, void *model, const Ring *ring, const Buffer *window) {
    (void)device, (void)model, (void)ring;
    return window;
}

typedef Sample Enlarge(Field field, float x, float y);

static Sample held_bicubic(Field field, float x, float y, int step_x, int step_y) {
    Sample sample = field_bicubic(field, x, y);
    int column = (int)floorf(x - 0.5F);
    int row = (int)floorf(y - 0.5F);
    for (int i = 0; i < field.channels; i++) {
        float a = field_at(field, column, row)[i];
        float b = field_at(field, column + step_x, row + step_y)[i];
        sample.at[i] = fminf(fmaxf(sample.at[i], fminf(a, b)), fmaxf(a, b));
    }
    return sample;
}

/* Bicubic, but held between the two nearest pixels on the way down, and again on the way across. */
static Sample enlarge_without_halos(Field field, float x, float y) {
    float values[4][3];
    Field row = {4, 1, 3, values[0]};
    float left = floorf(x - 0.5F) - 1;
    for (int i = 0; i < 4; i++)
        memcpy(values[i], held_bicubic(field, left + (float)i + 0.5F, y, 0, 1).at, sizeof values[i]);
    return held_bicubic(row, x - left, 0.5F, 1, 0);
}

static Field reference_rings(Device *device, Field picture, Ring ring, float farthest, Enlarge *enlarge) {
    Field halved = field_halve(device, picture);
    Ring next = {.gaze_x = ring.gaze_x / 2, .gaze_y = ring.gaze_y / 2, .fovea = ring.fovea / 2};
    Field outer = farthest > RING_SWITCH_START_PX
                      ? reference_rings(device, halved, next, farthest / 2, enlarge)
                      : (Field){0};
    Field result = field_create(device, picture.width, picture.height, 3);
    for (int y = 0; result.values && y < picture.height; y++)
        for (int x = 0; x < picture.width; x++) {
            float eccentricity = reference_eccentricity(&ring, (float)((x + 1) & ~1), (float)((y + 1) & ~1));
            float fade = reference_ramp(eccentricity, RING_FADE_START_PX, RING_SWITCH_START_PX);
            fade *= fade * (3 - 2 * fade);
            float beyond = outer.values ? reference_ramp(eccentricity, RING_SWITCH_START_PX, RING_END_PX) : 0;
            Sample soft = enlarge(halved, ((float)x + 0.5F) / 2, ((float)y + 0.5F) / 2);
            Sample far = enlarge(outer.values ? outer : halved, ((float)x + 0.5F) / 2, ((float)y + 0.5F) / 2);
            for (int i = 0; i < 3; i++)
                field_at(result, x, y)[i] =
                    (1 - beyond) * ((1 - fade) * field_at(picture, x, y)[i] + fade * soft.at[i]) +
                    beyond * far.at[i];
        }
    free(halved.values);
    free(outer.values);
    return result;
}

static double check_rings(Device *device, Random *random) {
    Picture picture = {0};
    Picture glance = {0};
    Rings rings = {.avoids_halos = random_below(random, 2)};
    int width = 1200 + random_below(random, 100);
    Field field = random_picture(device, random, width, 9 + random_below(random, 20), &picture);
    SideeyeView view = {.x = random_between(random, 0, (float)width), .y = -20, .fovea_px = 50};
    rings_render(device, &rings, &picture, &view, unchanged, NULL, &glance);
    Ring ring = {.gaze_x = (float)view.x, .gaze_y = (float)view.y, .fovea = (float)view.fovea_px};
    Field expected = reference_rings(device, field, ring, (float)picture_farthest_px(&picture, &view),
                                     rings.avoids_halos ? enlarge_without_halos : field_bicubic);
    double worst = worst_level(device, &glance, expected);
    free(field.values);
    free(expected.values);
    rings_release(&rings);
    buffer_release(&picture.pixels);
    buffer_release(&glance.pixels);
    return worst;
}

static Field reference_blur_axis(Device *device, Field from, const SideeyeView *view, double farthest,
                                 bool across) {
    enum { MAX_SIGMA_PX = 4, REACH_PX = 20 };
    Field to = field_create(device, from.width, from.height, 3);
    for (size_t i = 0; to.values && i < field_count(to); i++) {
        int x = (int)i / 3 % from.width;
        int y = (int)i / 3 / from.width;
        double beyond = hypot(x + 0.5 - view->x, y + 0.5 - view->y) - view->fovea_px;
        double sigma = fmax(1e-3, MAX_SIGMA_PX * beyond / (farthest - view->fovea_px));
        double sum = 0;
        double total = 0;
        for (int step = -REACH_PX; step <= REACH_PX; step++) {
            double weight = exp(-0.5 * step * step / (sigma * sigma));
            sum += weight * field_at(from, x + step * across, y + step * !across)[i % 3];
            total += weight;
        }
        to.values[i] = (float)(sum / total);
    }
    return to;
}

static double check_blur(Device *device, Random *random) {
    Picture picture = {0};
    Picture between = {0};
    Picture glance = {0};
    int width = 50 + random_below(random, 30);
    Field field = random_picture(device, random, width, 30 + random_below(random, 30), &picture);
    SideeyeView view = {.x = random_between(random, 0, 50), .y = 11.5, .fovea_px = 8};
    blur_model.render(device, &between, &picture, &view, &glance);
    double farthest = picture_farthest_px(&picture, &view);
    Field across = reference_blur_axis(device, field, &view, farthest, true);
    Field expected = reference_blur_axis(device, across, &view, farthest, false);
    double worst = worst_level(device, &glance, expected);
    free(field.values);
    free(across.values);
    free(expected.values);
    blur_model.release(&between);
    buffer_release(&picture.pixels);
    buffer_release(&glance.pixels);
    return worst;
}

/* The device rounds to whole levels after each step. */
const KernelCheck picture_checks[] = {
    {"rings", check_rings, 2.5, false},
    {"blur", check_blur, 1.1, false},
    {0},
};
