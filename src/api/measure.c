#include "api/context.h"
#include "device/peak.h"

uint64_t sideeye_peak_buffer_bytes(const SideeyeContext *context) {
    return context->device->peak_buffer_bytes;
}

SideeyeStatus sideeye_measure_peak(SideeyeContext *context, double *flops, SideeyeError *error) {
    *flops = device_peak_flops(context->device);
    return device_finish(context->device, error);
}
