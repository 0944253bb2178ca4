#include "device/backlog.h"

#include <stdlib.h>

static void release_step(QueuedStep *step) {
    if (step->end)
        clReleaseEvent(step->end);
    for (int i = 0; i < step->held_count; i++)
        free(step->held[i]);
    *step = (QueuedStep){0};
}

void backlog_end_step(Device *device) {
    QueuedStep *last = &device->last_step;
    if (device_ok(device))
        device_check(device, clFlush(device->queue), "running kernels");
    if (device_ok(device) && last->end)
        device_check(device, clWaitForEvents(1, &last->end), "running kernels");
    if (!device_ok(device))
        return;
    release_step(last);
    *last = device->step;
    device->step = (QueuedStep){0};
    device_check(device, clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &last->end), "running kernels");
}

bool backlog_hold(Device *device, void *memory) {
    QueuedStep *step = &device->step;
    if (step->held_count == DEVICE_MAX_HELD)
        return false;
    step->held[step->held_count++] = memory;
    return true;
}

void backlog_clear(Device *device) {
    release_step(&device->last_step);
    release_step(&device->step);
}
