/* The Texture Tiling Model: every ring is synthesised from its pooled statistics. */
#include "base/numbers.h"
#include "device/backlog.h"
#include "models/model.h"
#include "models/ttm_synthesis.h"
#include "vision/rings.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 40 };

typedef struct {
    Rings rings;
    Synthesis synthesis;
    SideeyeSynthesis settings;
    /* Of the picture in hand: */
    Device *device;
    const Picture *picture;
    const SideeyeView *view;
    double pixels, pixels_done, ring_pixels; /* of all its rings, of the work so far, and of this ring */
} State;

SideeyeSynthesis sideeye_default_synthesis(void) {
    return (SideeyeSynthesis){.iterations = DEFAULT_ITERATIONS, .pooling_rate = pooling_around(0, 0, 1).rate};
}

static void set_synthesis(void *state, const SideeyeSynthesis *settings) {
    ((State *)state)->settings = *settings;
}

static double pixels_of(Ring ring) {
    return (double)ring.real_width * ring.real_height;
}

static double pixels_of_rings(const State *state, int outermost) {
    double pixels = 0;
    for (int octave = 0; octave <= outermost; octave++) {
        Picture halved = {.width = divide_up(state->picture->width, 1 << octave),
                          .height = divide_up(state->picture->height, 1 << octave)};
        pixels += pixels_of(ring_plan(&halved, state->view, octave));
    }
    return pixels;
}

/* The device is at most a step behind, which makes the report true, and a stop prompt. */
static void advance(void *opaque, double ring_share) {
    State *state = opaque;
    state->pixels_done += ring_share * state->ring_pixels;
    backlog_end_step(state->device);
    device_ask_onlooker(state->device);
    if (!state->settings.progress || !device_ok(state->device))
        return;
    if (!state->settings.progress(state->settings.user, fmin(1, state->pixels_done / state->pixels)))
        device_fail(state->device, SIDEEYE_STOPPED, "the synthesis was stopped");
}

/* Rings come from the outermost inwards. */
static const Buffer *render_ring(Device *device, void *opaque, const Ring *ring, const Buffer *window) {
    State *state = opaque;
    bool is_outermost = state->pixels == 0;
    if (is_outermost)
        state->pixels = pixels_of_rings(state, ring->octave);
    state->ring_pixels = pixels_of(*ring);
    SynthesisTask task = {
        *ring, state->settings.iterations, (float)state->settings.pooling_rate, !is_outermost, advance,
        state};
    synthesis_run(device, &state->synthesis, &task, window);
    return &state->synthesis.result;
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    if (!state->settings.iterations)
        state->settings = sideeye_default_synthesis();
    state->device = device;
    state->picture = picture;
    state->view = view;
    state->pixels = state->pixels_done = 0;
    rings_render(device, &state->rings, picture, view, render_ring, state, glance);
}

static void release(void *opaque) {
    State *state = opaque;
    rings_release(&state->rings);
    synthesis_release(&state->synthesis);
}

const ModelKind ttm_model = {.name = "ttm",
                             .state_bytes = sizeof(State),
                             .set_synthesis = set_synthesis,
                             .render = render,
                             .release = release};
