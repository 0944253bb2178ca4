#include "api/context.h"
#include "base/error.h"
#include "models/fgn_weights.h"
#include "tune/describe.h"
#include "tune/search.h"

#include <string.h>

enum { DEFAULT_SIDE_PX = 512 };

SideeyeTuning sideeye_default_tuning(void) {
    return (SideeyeTuning){.model = fgn_model.name, .width = DEFAULT_SIDE_PX, .height = DEFAULT_SIDE_PX};
}

static SideeyeStatus store(const Device *device, const StoredTuning *stored, SideeyeError *error) {
    if (stored_tuning_write(device, stored))
        return SIDEEYE_OK;
    return error_set(error, SIDEEYE_ERROR_FILE,
                     "cannot store a tuning: set XDG_CACHE_HOME to a folder that can be written");
}

static SideeyeStatus tune_device(Device *device, const ModelKind *kind, const SideeyeTuning *tuning,
                                 SideeyeError *error) {
    StoredTuning stored = stored_tuning_read(device);
    Trials trials;
    SideeyeStatus status =
        trials_open(device, kind, FGN_PAPER_WIDTH, tuning->width, tuning->height, &trials, error);
    if (!status)
        status = store(device, &stored, error); // to fail now, not after minutes
    if (!status)
        status = tune_search(&trials, tuning, &stored, error);
    trials_close(&trials);
    return status ? status : store(device, &stored, error);
}

SideeyeStatus sideeye_tune(const SideeyeSettings *settings, const SideeyeTuning *tuning,
                           SideeyeError *error) {
    const ModelKind *kind = strcmp(tuning->model, fgn_model.name) == 0 ? &fgn_model : &fast_model;
    if (strcmp(tuning->model, kind->name) != 0)
        return error_set(
            error, SIDEEYE_ERROR_ARGUMENT,
            "cannot tune \"%s\": choose fgn or fast, whose tuning serves their weights files too",
            tuning->model);
    SideeyeContext *context = NULL;
    SideeyeStatus status = sideeye_open(settings, &context, error);
    if (!status)
        status = tune_device(context->device, kind, tuning, error);
    sideeye_close(&context);
    return status;
}

void sideeye_describe_tuning(const SideeyeContext *context, char text[SIDEEYE_TUNING_BYTES]) {
    text[0] = '\0';
    describe_tuning(context->device, text);
}
