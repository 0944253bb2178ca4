#include "vision/rings.h"

#include "base/numbers.h"
#include "base/random.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/scale.h"

#include <math.h>

enum {
    MARGIN_PX = 20,      /* context for the model beyond the ring's end */
    CORNER_STEP_PX = 16, /* keeps a model's strides in step with the picture as the gaze moves */
};

float distance_at_eccentricity(float eccentricity, float fovea) {
    float within_rim = (fovea + sqrtf(fovea * fovea + 4 * RIM_WIDTH_FOVEAS * fovea * eccentricity)) / 2;
    return fmaxf(eccentricity, within_rim);
}

float ring_inner_px(const Ring *ring) {
    return ring->octave ? distance_at_eccentricity(RING_SWITCH_START_PX / 2, ring->fovea) - MARGIN_PX : 0;
}

float ring_outer_px(const Ring *ring) {
    return distance_at_eccentricity(RING_END_PX, ring->fovea) + MARGIN_PX;
}

Ring ring_plan(const Picture *picture, const SideeyeView *view, int octave) {
    double x = ldexp(view->x, -octave);
    double y = ldexp(view->y, -octave);
    Random random = random_stream(view->seed, 0);
    Ring ring = {.picture_width = picture->width,
                 .picture_height = picture->height,
                 .fovea = (float)ldexp(view->fovea_px, -octave),
                 .pixels_per_degree = (float)ldexp(view_pixels_per_degree(view), -octave),
                 .uniform = (float)view->uniform_px,
                 .octave = octave,
                 .seed = (unsigned)random_bits(&random)};
    double radius = ring.uniform > 0 ? INFINITY : ring_outer_px(&ring);
    double gap_x = fmax(0, fmax(-x, x - picture->width));
    double gap_y = fmax(0, fmax(-y, y - picture->height));
    if (hypot(gap_x, gap_y) < radius - 1) {
        double reach_x = sqrt(radius * radius - gap_y * gap_y);
        double reach_y = sqrt(radius * radius - gap_x * gap_x);
        ring.left = (int)fmax(0, x - reach_x) / CORNER_STEP_PX * CORNER_STEP_PX;
        ring.top = (int)fmax(0, y - reach_y) / CORNER_STEP_PX * CORNER_STEP_PX;
        ring.width = round_up((int)ceil(fmin(picture->width, x + reach_x)) - ring.left, RING_SIZE_STEP_PX);
        ring.height = round_up((int)ceil(fmin(picture->height, y + reach_y)) - ring.top, RING_SIZE_STEP_PX);
        ring.real_width = min_int(ring.width, picture->width - ring.left);
        ring.real_height = min_int(ring.height, picture->height - ring.top);
    }
    ring.gaze_x = (float)(x - ring.left);
    ring.gaze_y = (float)(y - ring.top);
    return ring;
}

size_t ring_window_bytes(const Ring *ring) {
    return sizeof(cl_float4) * (size_t)ring->width * (size_t)ring->height;
}

void ring_crop(Device *device, const Picture *picture, const Ring *ring, Buffer *window) {
    buffer_reserve(device, window, ring_window_bytes(ring));
    LAUNCH(device, "view/ring_crop", grid_2d(ring->width, ring->height), MEMORY(&picture->pixels),
           MEMORY(window), INT(picture->width), INT(picture->height), STRUCT(*ring));
}

static int outermost_octave(const Picture *picture, const SideeyeView *view) {
    float farthest = effective_eccentricity((float)picture_farthest_px(picture, view), (float)view->fovea_px);
    int octave = 0;
    while (octave < MAX_RINGS - 1 && ldexpf(farthest, -octave) > RING_SWITCH_START_PX)
        octave++;
    return octave;
}

static void render_ring(Device *device, Rings *rings, const Picture *picture, const Ring *ring,
                        RingModel *render, void *model, Picture *result) {
    ring_crop(device, picture, ring, &rings->window);
    stopwatch_lap(device, "rings");
    const Buffer *seen = render(device, model, ring, &rings->window);
    picture_resize(device, result, ring->real_width, ring->real_height);
    LAUNCH(device, "view/ring_pack", grid_2d(divide_up(ring->real_width, QUAD_PX), ring->real_height),
           MEMORY(seen), MEMORY(&result->pixels), STRUCT(*ring));
}

void rings_render(Device *device, Rings *rings, const Picture *picture, const SideeyeView *view,
                  RingModel *render, void *model, Picture *glance) {
    if (view->uniform_px > 0) {
        Ring whole = ring_plan(picture, view, 0);
        render_ring(device, rings, picture, &whole, render, model, glance);
        return;
    }
    int outermost = outermost_octave(picture, view);
    const Picture *levels[MAX_RINGS] = {picture};
    for (int octave = 1; octave <= outermost; octave++) {
        picture_halve(device, levels[octave - 1], &rings->halved[octave - 1]);
        levels[octave] = &rings->halved[octave - 1];
    }
    const Buffer *outer = NULL;
    for (int octave = outermost; octave >= 0; octave--) {
        const Picture *level = levels[octave];
        Picture *composed = octave ? &rings->composed[octave - 1] : glance;
        Ring ring = ring_plan(level, view, octave);
        if (ring.width) {
            render_ring(device, rings, level, &ring, render, model, &rings->own);
            picture_halve(device, &rings->own, &rings->own_halved);
        }
        picture_resize(device, composed, level->width, level->height);
        LAUNCH(device, "view/ring_compose", grid_2d(level->width / QUAD_PX + 1, level->height / 2 + 1),
               MEMORY(ring.width ? &rings->own.pixels : NULL), MEMORY(&rings->own_halved.pixels),
               MEMORY(outer), MEMORY(&composed->pixels), INT(level->width), INT(level->height), STRUCT(ring),
               INT(!rings->avoids_halos));
        stopwatch_lap(device, "rings");
        outer = &composed->pixels;
    }
}

void rings_release(Rings *rings) {
    for (int i = 0; i < MAX_RINGS - 1; i++) {
        buffer_release(&rings->halved[i].pixels);
        buffer_release(&rings->composed[i].pixels);
    }
    buffer_release(&rings->window);
    buffer_release(&rings->own.pixels);
    buffer_release(&rings->own_halved.pixels);
}
