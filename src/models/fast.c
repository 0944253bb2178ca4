/* The default model: every ring goes through the refiner, and is then blurred to the limits of acuity. */
#include "models/model.h"
#include "models/refiner.h"
#include "vision/acuity.h"
#include "vision/rings.h"

typedef struct {
    Rings rings;
    Refiner refiner;
} State;

static void open_weights(Device *device, void *state, const Weights *weights, const char *name) {
    refiner_open(device, &((State *)state)->refiner, weights, name);
}

static const Buffer *render_ring(Device *device, void *opaque, const Ring *ring, const Buffer *window) {
    Refiner *refiner = opaque;
    refiner_forward(device, refiner, ring, window, NETWORK_INFERENCE);
    acuity_blur(device, ring, &refiner->refined, &refiner->disarray.shuffled);
    return &refiner->refined;
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    state->rings.avoids_halos = true;
    rings_render(device, &state->rings, picture, view, render_ring, &state->refiner, glance);
}

static void release(void *opaque) {
    State *state = opaque;
    rings_release(&state->rings);
    refiner_close(&state->refiner);
}

const ModelKind fast_model = {.name = "fast",
                              .state_bytes = sizeof(State),
                              .own_weights = embedded_weights,
                              .open = open_weights,
                              .render = render,
                              .release = release};
