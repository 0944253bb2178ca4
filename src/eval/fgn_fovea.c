/* What the paper's network itself makes of the fovea, which the model `fgn` pastes over. */
#include "api/model.h"
#include "base/error.h"
#include "eval/levels.h"
#include "models/fgn_network.h"
#include "vision/rings.h"

#include <math.h>

/* The fovea, with all that the network reads around it. Its sides may be zero. */
static Ring window_around_fovea(const SideeyeImage *picture, const SideeyeView *view) {
    int left = (int)floor(view->x - view->fovea_px);
    int top = (int)floor(view->y - view->fovea_px);
    Ring fovea = fgn_window(view, left, top, (int)ceil(view->x + view->fovea_px) - left,
                            (int)ceil(view->y + view->fovea_px) - top);
    return fgn_window_around(view, &fovea, picture->width, picture->height);
}

/* Overwrites `output`, which has the picture's size, within the window. */
static void render_unpasted(Device *device, Fgn *fgn, const SideeyeImage *image, Ring window,
                            SideeyeImage *output) {
    Picture picture = {0};
    Buffer colours = {0};
    picture_upload(device, &picture, image);
    ring_crop(device, &picture, &window, &colours);
    fgn_forward(device, fgn, &window, &colours, NETWORK_BANDED);
    fgn_store(device, fgn, &window, &window, NULL, &picture);
    picture_download(device, &picture, output->pixels);
    buffer_release(&colours);
    buffer_release(&picture.pixels);
}

SideeyeStatus sideeye_measure_fgn_fovea(SideeyeModel *model, const SideeyeImage *picture,
                                        const SideeyeView *view, double *levels, SideeyeError *error) {
    *levels = NAN;
    if (model->kind != &fgn_model)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the model is %s, not fgn", model->kind->name);
    SideeyeStatus status = sideeye_check_comparable(picture, view, NULL, error);
    if (status)
        return status;
    Device *device = model->device;
    Ring window = window_around_fovea(picture, view);
    SideeyeImage output = {0};
    if (window.width && window.height &&
        !sideeye_image_create(picture->width, picture->height, &output, &device->error))
        render_unpasted(device, fgn_of_state(model->state), picture, window, &output);
    status = device_finish(device, error);
    if (!status && output.pixels)
        *levels = levels_apart_in_fovea(picture, &output, view);
    sideeye_image_free(&output);
    return status;
}
