#include "api/context.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/stored_tuning.h"

#include <stdlib.h>

const char *sideeye_version(void) {
    return SIDEEYE_VERSION;
}

SideeyeSettings sideeye_default_settings(void) {
    return (SideeyeSettings){.device = SIDEEYE_DEFAULT_DEVICE};
}

SideeyeStatus sideeye_open(const SideeyeSettings *settings, SideeyeContext **context, SideeyeError *error) {
    *context = calloc(1, sizeof **context);
    if (!*context)
        return error_out_of_memory(error);
    SideeyeSettings defaults = sideeye_default_settings();
    SideeyeStatus status = device_open(settings ? settings : &defaults, &(*context)->device, error);
    if (status) {
        sideeye_close(context);
        return status;
    }
    Device *device = (*context)->device;
    StoredTuning stored = stored_tuning_read(device);
    device->tuning = stored_tuning_for(&stored, device->settings.gemm);
    return SIDEEYE_OK;
}

void sideeye_close(SideeyeContext **context) {
    if (*context)
        device_close(&(*context)->device);
    free(*context);
    *context = NULL;
}

const SideeyeDeviceInfo *sideeye_device(const SideeyeContext *context) {
    return &context->device->info;
}

void sideeye_time_stages(SideeyeContext *context, bool on) {
    context->device->stopwatch = (Stopwatch){.on = on};
}

int sideeye_stages(const SideeyeContext *context, SideeyeStage *stages, int capacity) {
    const Stopwatch *watch = &context->device->stopwatch;
    int count = min_int(watch->count, capacity);
    for (int i = 0; i < count; i++)
        stages[i] = (SideeyeStage){watch->stages[i].name, watch->stages[i].seconds};
    return count;
}
