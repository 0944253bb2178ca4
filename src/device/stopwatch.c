#include "device/stopwatch.h"
#include "base/clock.h"

#include <stdio.h>
#include <string.h>

void stopwatch_start_lap(Device *device) {
    if (device->stopwatch.on)
        device->stopwatch.lap_started_s = clock_seconds();
}

/* The count of stages if it is new. */
static int find_stage(const Stopwatch *watch, const char *stage) {
    int index = 0;
    while (index < watch->count && strcmp(watch->stages[index].name, stage) != 0)
        index++;
    return index;
}

double stopwatch_total(const Device *device, const char *stage) {
    const Stopwatch *watch = &device->stopwatch;
    int index = find_stage(watch, stage);
    return index < watch->count ? watch->stages[index].seconds : 0;
}

void stopwatch_lap(Device *device, const char *stage) {
    Stopwatch *watch = &device->stopwatch;
    device_ask_onlooker(device);
    if (!watch->on || !device_check(device, clFinish(device->queue), stage))
        return;
    int index = find_stage(watch, stage);
    if (index == DEVICE_MAX_STAGES)
        return;
    if (index == watch->count)
        snprintf(watch->stages[watch->count++].name, sizeof watch->stages->name, "%s", stage);
    watch->stages[index].seconds += clock_seconds() - watch->lap_started_s;
    stopwatch_start_lap(device);
}
