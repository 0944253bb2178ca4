/* The paper's network over a whole picture, a window at a time. */
#include "base/numbers.h"
#include "device/stopwatch.h"
#include "models/fgn_network.h"
#include "models/model.h"
#include "vision/rings.h"

/* Two rows of conv2's tiles across such a window are one batch. Windows overlap by the network's reach. */
enum { MAX_WINDOW_WIDTH_PX = 800, MAX_WINDOW_HEIGHT_PX = 1600 };

/* With less than this beside the two pictures, windows are narrow: that saves 200 MB and costs time. */
static const double ROOMY_BYTES = 1.8e9;
enum { NARROW_WINDOW_WIDTH_PX = 200 };

/* Along one axis: the part of a window whose results are kept. */
typedef struct {
    int first, size;
} Cut;

typedef struct {
    Fgn fgn;
    Buffer colours;
} State;

Fgn *fgn_of_state(void *state) {
    return &((State *)state)->fgn;
}

static void open_weights(Device *device, void *state, const Weights *weights, const char *name) {
    fgn_open(device, fgn_of_state(state), weights, name);
}

static int cut_count(int length, int limit) {
    int overlap = FGN_REACH_BEFORE_PX + FGN_REACH_AFTER_PX;
    return length <= limit ? 1 : divide_up(length, limit - overlap);
}

static Cut cut_at(int length, int index, int count) {
    int first = length * index / count;
    return (Cut){first, length * (index + 1) / count - first};
}

static void render_window(Device *device, State *state, const Picture *picture, const SideeyeView *view,
                          Cut x, Cut y, Picture *glance) {
    Ring part = fgn_window(view, x.first, y.first, x.size, y.size);
    Ring window = fgn_window_around(view, &part, picture->width, picture->height);
    ring_crop(device, picture, &window, &state->colours);
    fgn_forward(device, &state->fgn, &window, &state->colours, NETWORK_BANDED);
    fgn_store(device, &state->fgn, &window, &part, &state->colours, glance);
    stopwatch_lap(device, "network output");
}

static void render(Device *device, void *opaque, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    State *state = opaque;
    double spare_bytes = (double)device->info.memory_bytes - 2.0 * 3 * picture->width * picture->height;
    int columns =
        cut_count(picture->width, spare_bytes < ROOMY_BYTES ? NARROW_WINDOW_WIDTH_PX : MAX_WINDOW_WIDTH_PX);
    int rows = cut_count(picture->height, MAX_WINDOW_HEIGHT_PX);
    picture_resize(device, glance, picture->width, picture->height);
    for (int i = 0; i < columns * rows && device_ok(device); i++)
        render_window(device, state, picture, view, cut_at(picture->width, i % columns, columns),
                      cut_at(picture->height, i / columns, rows), glance);
    // The overlap of the windows is work that the definition does not ask for.
    device->work.direct = network_multiply_adds(state->fgn.network, picture->width, picture->height);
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
