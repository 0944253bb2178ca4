/* The default model: every ring goes through the refiner. */
#include "base/embedded.h"
#include "models/model.h"
#include "models/refiner.h"
#include "vision/rings.h"

typedef struct {
    Rings rings;
    Refiner refiner;
} State;

static void open_weights(Device *device, void *opaque, const char *path) {
    State *state = opaque;
    const EmbeddedFile *own = &embedded_weights[0];
    const char *name = path ? path : "the built-in weights";
    Weights weights;
    if (path ? weights_read(path, &weights, &device->error)
             : weights_parse(own->data, own->size, name, &weights, &device->error))
        return;
    refiner_open(device, &state->refiner, &weights, name);
    weights_free(&weights);
}

static const Buffer *render_ring(Device *device, void *refiner, const Ring *ring, const Buffer *window) {
    refiner_forward(device, refiner, ring, window, NETWORK_INFERENCE);
    return &((Refiner *)refiner)->refined;
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    rings_render(device, &state->rings, picture, view, render_ring, &state->refiner, glance);
}

static void release(void *opaque) {
    State *state = opaque;
    rings_release(&state->rings);
    refiner_close(&state->refiner);
}

const ModelKind fast_model = {
    .name = "fast", .state_bytes = sizeof(State), .open = open_weights, .render = render, .release = release};
