/* `fast` without its network: the control that shows what the network adds. */
#include "vision/disarray.h"
#include "models/model.h"
#include "vision/rings.h"

typedef struct {
    Rings rings;
    Disarray disarray;
} State;

static const Buffer *render_ring(Device *device, void *disarray, const Ring *ring, const Buffer *window) {
    disarray_shuffle(device, disarray, ring, window);
    return &((Disarray *)disarray)->shuffled;
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    rings_render(device, &state->rings, picture, view, render_ring, &state->disarray, glance);
}

static void release(void *opaque) {
    State *state = opaque;
    rings_release(&state->rings);
    disarray_release(&state->disarray);
}

const ModelKind disarray_model = {
    .name = "disarray", .state_bytes = sizeof(State), .render = render, .release = release};
