#include "api/model.h"

#include "api/context.h"
#include "api/installed.h"
#include "base/error.h"
#include "base/nearest.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const ModelKind *const KINDS[] = {&fast_model, &fgn_model, &ttm_model, &disarray_model, &blur_model};

static const ModelKind *kind_named(const char *name) {
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        if (!name || strcmp(name, KINDS[i]->name) == 0)
            return KINDS[i];
    return NULL;
}

/* Takes over `weights`, whatever the outcome. `source` is for messages. */
static SideeyeStatus open_kind(Device *device, const ModelKind *kind, Weights *weights, const char *source,
                               SideeyeModel **model, SideeyeError *error) {
    *model = device_host_alloc(device, 1, sizeof **model);
    if (!*model) {
        weights_free(weights);
        return device_finish(device, error);
    }
    void *state = device_host_alloc(device, 1, kind->state_bytes);
    **model = (SideeyeModel){.device = device, .kind = kind, .state = state, .weights = *weights};
    if (state && kind->open)
        kind->open(device, state, weights, source);
    SideeyeStatus status = device_finish(device, error);
    if (status)
        sideeye_model_close(model);
    return status;
}

static SideeyeStatus open_file(Device *device, const char *path, SideeyeModel **model, SideeyeError *error) {
    Weights weights;
    SideeyeStatus status = weights_read(path, &weights, error);
    if (status)
        return status;
    const ModelKind *kind = kind_named(weights.architecture.model);
    if (kind && kind->open)
        return open_kind(device, kind, &weights, path, model, error);
    status = error_set(error, SIDEEYE_ERROR_FORMAT, "%s: its weights are for \"%s\", not for fast or fgn",
                       path, weights.architecture.model);
    weights_free(&weights);
    return status;
}

static SideeyeStatus open_named(Device *device, const ModelKind *kind, SideeyeModel **model,
                                SideeyeError *error) {
    static const char SOURCE[] = "the built-in weights";
    const EmbeddedFile *own = kind->own_weights;
    Weights weights = {0};
    if (kind->open && !own) {
        char path[PATH_MAX];
        SideeyeStatus status = installed_weights_path(kind->name, path, error);
        if (!status)
            status = weights_read(path, &weights, error);
        return status ? status : open_kind(device, kind, &weights, path, model, error);
    }
    SideeyeStatus status = own ? weights_parse(own->data, own->size, SOURCE, &weights, error) : SIDEEYE_OK;
    return status ? status : open_kind(device, kind, &weights, SOURCE, model, error);
}

static SideeyeStatus refuse_name(const char *name, SideeyeError *error) {
    Nearest nearest = nearest_to(name, strlen(name), "");
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        nearest_consider(&nearest, KINDS[i]->name, strlen(KINDS[i]->name));
    return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                     "there is no model \"%s\": choose fast, fgn, ttm, blur, disarray or a weights file%s",
                     name, nearest.hint);
}

SideeyeStatus sideeye_model_open(SideeyeContext *context, const char *name, SideeyeModel **model,
                                 SideeyeError *error) {
    *model = NULL;
    const ModelKind *named = kind_named(name);
    if (named)
        return open_named(context->device, named, model, error);
    if (!strpbrk(name, "./") && access(name, F_OK) != 0)
        return refuse_name(name, error);
    return open_file(context->device, name, model, error);
}

const char *sideeye_model_name(const SideeyeModel *model) {
    return model->kind->name;
}

SideeyeStatus sideeye_model_save(const SideeyeModel *model, const char *path, SideeyeError *error) {
    if (!model->weights.parameters)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the model %s has no weights", model->kind->name);
    return weights_write(path, &model->weights, WEIGHTS_F32, error);
}

SideeyeWork sideeye_model_work(const SideeyeModel *model) {
    return model->work;
}

void sideeye_model_close(SideeyeModel **handle) {
    SideeyeModel *model = *handle;
    if (!model)
        return;
    if (model->state)
        model->kind->release(model->state);
    weights_free(&model->weights);
    model_release_pictures(model);
    free(model->state);
    free(model);
    *handle = NULL;
}

SideeyeStatus sideeye_model_set_synthesis(SideeyeModel *model, const SideeyeSynthesis *synthesis,
                                          SideeyeError *error) {
    if (!model->kind->set_synthesis)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "only the model ttm has iterations and a pooling rate, not %s", model->kind->name);
    if (synthesis->iterations < 1 || synthesis->iterations > SIDEEYE_MAX_ITERATIONS)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the iterations must be from 1 to %d",
                         SIDEEYE_MAX_ITERATIONS);
    if (!(synthesis->pooling_rate >= SIDEEYE_MIN_POOLING_RATE &&
          synthesis->pooling_rate <= SIDEEYE_MAX_POOLING_RATE))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the pooling rate must be from %g to %g",
                         SIDEEYE_MIN_POOLING_RATE, SIDEEYE_MAX_POOLING_RATE);
    model->kind->set_synthesis(model->state, synthesis);
    return SIDEEYE_OK;
}
