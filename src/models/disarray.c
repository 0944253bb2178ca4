/* `fast` without its network: the control that shows what the network adds. */
#include "vision/disarray.h"
#include "models/model.h"
#include "vision/acuity.h"
#include "vision/rings.h"

typedef struct {
    Rings rings;
    Disarray disarray;
} State;

static const Buffer *render_ring(Device *device, void *opaque, const Ring *ring, const Buffer *window) {
    Disarray *disarray = opaque;
    disarray_shuffle(device, disarray, ring, window);
    acuity_blur(device, ring, &disarray->shuffled, &disarray->painted);
    return &disarray->shuffled;
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    state->rings.avoids_halos = true;
    rings_render(device, &state->rings, picture, view, render_ring, &state->disarray, glance);
}

static void release(void *opaque) {
    State *state = opaque;
    rings_release(&state->rings);
    disarray_release(&state->disarray);
}

const ModelKind disarray_model = {
    .name = "disarray", .state_bytes = sizeof(State), .render = render, .release = release};
