#include "models/model.h"

#include "api/context.h"
#include "base/error.h"
#include "base/numbers.h"
#include "device/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double DEFAULT_FOVEA_PX = 64;
static const ModelKind *const KINDS[] = {&fast_model, &disarray_model, &blur_model};

struct SideeyeModel {
    Device *device;
    const ModelKind *kind;
    void *state;
    Picture picture, glance;
};

SideeyeView sideeye_default_view(int width, int height) {
    return (SideeyeView){.x = width / 2.0, .y = height / 2.0, .fovea_px = DEFAULT_FOVEA_PX};
}

static const ModelKind *kind_named(const char *name) {
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        if (!name || strcmp(name, KINDS[i]->name) == 0)
            return KINDS[i];
    return NULL;
}

SideeyeStatus sideeye_model_open(SideeyeContext *context, const char *name, SideeyeModel **model,
                                 SideeyeError *error) {
    *model = NULL;
    const ModelKind *named = kind_named(name);
    if (!named && !strpbrk(name, "./") && access(name, F_OK) != 0)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "there is no model \"%s\": choose fast, blur, disarray or a weights file", name);
    const ModelKind *kind = named ? named : KINDS[0];
    Device *device = context->device;
    SideeyeModel *opened = device_host_alloc(device, 1, sizeof *opened);
    if (opened)
        *opened = (SideeyeModel){
            .device = device, .kind = kind, .state = device_host_alloc(device, 1, kind->state_bytes)};
    if (opened && opened->state && kind->open)
        kind->open(device, opened->state, named ? NULL : name);
    SideeyeStatus status = device_finish(device, error);
    if (status)
        sideeye_model_close(&opened);
    *model = opened;
    return status;
}

void sideeye_model_close(SideeyeModel **handle) {
    SideeyeModel *model = *handle;
    if (!model)
        return;
    if (model->state)
        model->kind->release(model->state);
    buffer_release(&model->picture.pixels);
    buffer_release(&model->glance.pixels);
    free(model->state);
    free(model);
    *handle = NULL;
}

static SideeyeStatus check_request(const SideeyeImage *picture, const SideeyeView *view,
                                   const SideeyeImage *glance, SideeyeError *error) {
    if (!picture->pixels || picture->width < 1 || picture->height < 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the picture is empty");
    if (max_int(picture->width, picture->height) > SIDEEYE_MAX_SIDE ||
        (int64_t)picture->width * picture->height > SIDEEYE_MAX_PIXELS)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "%dx%d is past the limit of %d px a side and %d in all",
                         picture->width, picture->height, SIDEEYE_MAX_SIDE, SIDEEYE_MAX_PIXELS);
    if (!glance->pixels || glance->width != picture->width || glance->height != picture->height)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the glance must be allocated at the picture's size");
    if (!(fabs(view->x) <= SIDEEYE_MAX_COORDINATE && fabs(view->y) <= SIDEEYE_MAX_COORDINATE))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "the fixation must be within %.0f px of the top left corner",
                         SIDEEYE_MAX_COORDINATE);
    if (!(view->fovea_px >= 0 && view->fovea_px <= SIDEEYE_MAX_COORDINATE))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the fovea's radius must be from 0 to %.0f px",
                         SIDEEYE_MAX_COORDINATE);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_foveate(SideeyeModel *model, const SideeyeImage *picture, const SideeyeView *view,
                              SideeyeImage *glance, SideeyeError *error) {
    SideeyeStatus status = check_request(picture, view, glance, error);
    if (status)
        return status;
    Device *device = model->device;
    stopwatch_start_lap(device);
    picture_upload(device, &model->picture, picture);
    stopwatch_lap(device, "upload");
    model->kind->render(device, model->state, &model->picture, view, &model->glance);
    picture_download(device, &model->glance, glance->pixels);
    stopwatch_lap(device, "download");
    return device_finish(device, error);
}
