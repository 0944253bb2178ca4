#include "api/model.h"
#include "base/error.h"
#include "device/stopwatch.h"
#include "image/image.h"
#include "viewing/view.h"

static SideeyeStatus check_uniform(const ModelKind *kind, double uniform_px, SideeyeError *error) {
    if (uniform_px != 0 && !(uniform_px >= 1 && uniform_px <= SIDEEYE_MAX_UNIFORM_PX))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a uniform eccentricity must be from 1 to %d px",
                         SIDEEYE_MAX_UNIFORM_PX);
    if (uniform_px > 0 && (kind == &blur_model || kind == &fgn_model))
        return error_set(
            error, SIDEEYE_ERROR_ARGUMENT,
            "the model %s needs a fixation: a uniform eccentricity is for fast, disarray and ttm",
            kind->name);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_model_check_view(const SideeyeModel *model, const SideeyeView *view,
                                       SideeyeError *error) {
    SideeyeStatus status = view_check(view, error);
    return status ? status : check_uniform(model->kind, view->uniform_px, error);
}

SideeyeStatus sideeye_model_set_picture(SideeyeModel *model, const SideeyeImage *picture,
                                        SideeyeError *error) {
    if (!picture->pixels)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the picture is empty");
    SideeyeStatus status = image_check_size(picture->width, picture->height, error);
    if (status)
        return status;
    stopwatch_start_lap(model->device);
    projection_forget(&model->projection);
    picture_upload(model->device, &model->picture, picture);
    stopwatch_lap(model->device, "upload");
    status = device_finish(model->device, error);
    if (status)
        model->picture.width = 0;
    return status;
}

static void render(SideeyeModel *model, const SideeyeView *view) {
    Device *device = model->device;
    if (!projection_is_needed(&model->picture, view)) {
        model->kind->render(device, model->state, &model->picture, view, &model->glance);
        return;
    }
    Projection *projection = &model->projection;
    projection_begin(device, projection, &model->picture, view);
    if (device_ok(device))
        model->kind->render(device, model->state, projection->shown, &projection->view, &projection->seen);
    projection_end(device, projection, &model->picture, &model->glance);
    if (!device_ok(device))
        projection_forget(projection);
}

SideeyeStatus sideeye_model_render_while(SideeyeModel *model, const SideeyeView *view,
                                         bool (*goes_on)(void *user), void *user, SideeyeImage *glance,
                                         SideeyeError *error) {
    const Picture *picture = &model->picture;
    if (!picture->width)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the model has not been given a picture");
    if (!glance->pixels || glance->width != picture->width || glance->height != picture->height)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the glance must be allocated at the picture's size");
    SideeyeStatus status = sideeye_model_check_view(model, view, error);
    if (!status)
        status = view_check_field(view, picture->width, picture->height, error);
    if (status)
        return status;
    Device *device = model->device;
    stopwatch_start_lap(device);
    device->work = (SideeyeWork){0};
    device->onlooker = (Onlooker){goes_on, user};
    render(model, view);
    device->onlooker = (Onlooker){0};
    model->work = device->work;
    picture_download(device, &model->glance, glance->pixels);
    stopwatch_lap(device, "download");
    return device_finish(device, error);
}

SideeyeStatus sideeye_model_render(SideeyeModel *model, const SideeyeView *view, SideeyeImage *glance,
                                   SideeyeError *error) {
    return sideeye_model_render_while(model, view, NULL, NULL, glance, error);
}

SideeyeStatus sideeye_foveate(SideeyeModel *model, const SideeyeImage *picture, const SideeyeView *view,
                              SideeyeImage *glance, SideeyeError *error) {
    SideeyeStatus status = sideeye_model_set_picture(model, picture, error);
    return status ? status : sideeye_model_render(model, view, glance, error);
}

void model_release_pictures(SideeyeModel *model) {
    buffer_release(&model->picture.pixels);
    buffer_release(&model->glance.pixels);
    projection_release(&model->projection);
}
