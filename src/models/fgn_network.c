#include "models/fgn_network.h"

#include "base/numbers.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/rings.h"

void fgn_open(Device *device, Fgn *fgn, const Weights *weights, const char *name) {
    if (device_ok(device) && !fgn_check_weights(weights, name, &device->error))
        fgn->network = network_open(device, weights);
}

void fgn_close(Fgn *fgn) {
    network_close(&fgn->network);
    buffer_release(&fgn->output_gradient);
    buffer_release(&fgn->seen);
}

Ring fgn_window(const SideeyeView *view, int left, int top, int width, int height) {
    return (Ring){.left = left,
                  .top = top,
                  .width = width,
                  .height = height,
                  .real_width = width,
                  .real_height = height,
                  .gaze_x = (float)(view->x - left),
                  .gaze_y = (float)(view->y - top),
                  .fovea = (float)view->fovea_px};
}

Ring fgn_window_around(const SideeyeView *view, const Ring *part, int picture_width, int picture_height) {
    int left = clamp_int(part->left - FGN_REACH_BEFORE_PX, 0, picture_width);
    int top = clamp_int(part->top - FGN_REACH_BEFORE_PX, 0, picture_height);
    int right = clamp_int(part->left + part->width + FGN_REACH_AFTER_PX, 0, picture_width);
    int bottom = clamp_int(part->top + part->height + FGN_REACH_AFTER_PX, 0, picture_height);
    return fgn_window(view, left, top, right - left, bottom - top);
}

void fgn_forward(Device *device, Fgn *fgn, const Ring *window, const Buffer *colours, NetworkMode mode) {
    int count = window->width * window->height;
    network_plan(fgn->network, window->width, window->height, mode);
    LAUNCH(device, "view/fgn_prepare", grid_2d(window->width, window->height), MEMORY(colours),
           MEMORY(network_input(fgn->network, FGN_PICTURE_INPUT)),
           MEMORY(network_input(fgn->network, FGN_MASK_INPUT)), STRUCT(*window));
    stopwatch_lap(device, "network inputs");
    network_forward(fgn->network);
    buffer_reserve(device, &fgn->seen, ring_window_bytes(window));
    LAUNCH(device, "view/fgn_apply", grid_linear((size_t)count), MEMORY(network_output(fgn->network)),
           MEMORY(&fgn->seen), INT(count));
}

void fgn_store(Device *device, const Fgn *fgn, const Ring *window, const Ring *part, const Buffer *kept,
               Picture *glance) {
    LAUNCH(device, "view/fgn_store", grid_2d(part->width, part->height), MEMORY(&fgn->seen), MEMORY(kept),
           STRUCT(*window), STRUCT(*part), MEMORY(&glance->pixels), INT(glance->width));
}

void fgn_backward(Device *device, Fgn *fgn, const Ring *window, const Buffer *gradient, float weight) {
    int count = window->width * window->height;
    buffer_reserve(device, &fgn->output_gradient, ring_window_bytes(window));
    LAUNCH(device, "learn/fgn_apply_backward", grid_linear((size_t)count), MEMORY(&fgn->seen),
           MEMORY(gradient), MEMORY(&fgn->output_gradient), INT(count), FLOAT(weight));
    network_backward(fgn->network, &fgn->output_gradient);
}
