/* The paper's network over a whole picture, a window at a time. */
#include "base/numbers.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "models/fgn_network.h"
#include "models/model.h"
#include "vision/rings.h"

enum { STEP_PX = 256 };

typedef struct {
    Fgn fgn;
    Buffer colours;
} State;

static void open_weights(Device *device, void *state, const Weights *weights, const char *name) {
    fgn_open(device, &((State *)state)->fgn, weights, name);
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    picture_resize(device, glance, picture->width, picture->height);
    for (int y = 0; y < picture->height; y += STEP_PX)
        for (int x = 0; x < picture->width; x += STEP_PX) {
            int left = max_int(0, x - FGN_REACH_BEFORE_PX);
            int top = max_int(0, y - FGN_REACH_BEFORE_PX);
            Ring window =
                fgn_window(view, left, top, min_int(picture->width, x + STEP_PX + FGN_REACH_AFTER_PX) - left,
                           min_int(picture->height, y + STEP_PX + FGN_REACH_AFTER_PX) - top);
            ring_crop(device, picture, &window, &state->colours);
            fgn_forward(device, &state->fgn, &window, &state->colours, NETWORK_INFERENCE);
            LAUNCH(device, "view/fgn_store", grid_2d(STEP_PX, STEP_PX), MEMORY(&state->fgn.seen),
                   STRUCT(window), MEMORY(&glance->pixels), INT(picture->width), INT(x), INT(y),
                   INT(min_int(picture->width, x + STEP_PX)), INT(min_int(picture->height, y + STEP_PX)));
            stopwatch_lap(device, "network output");
        }
}

static void release(void *opaque) {
    State *state = opaque;
    fgn_close(&state->fgn);
    buffer_release(&state->colours);
}

const ModelKind fgn_model = {.name = FGN_MODEL,
                             .state_bytes = sizeof(State),
                             .open = open_weights,
                             .render = render,

                             .release = release};
