#include "device/peak.h"

#include "base/clock.h"
#include "cl/peak/peak.h"
#include "device/launch.h"

#include <math.h>
#include <stdlib.h>

enum {
    GROUPS_PER_UNIT = 64,
    GPU_GROUP = 256,
    FIRST_ROUNDS = 16,
    MAX_ROUNDS = 1 << 16, /* up to which the sums are exact in a float */
    LAUNCHES = 10,
};

/* Long beside a launch's overhead, and short beside a display's watchdog. */
static const double LAUNCH_SECONDS = 0.02;

typedef struct {
    Grid grid;
    size_t lanes; /* of all work-items together */
    Buffer sums;
} Load;

static size_t register_lanes(const Device *device) {
    size_t lanes = 16;
    while (lanes > (size_t)device->native_lanes && lanes >= 4)
        lanes /= 2;
    return lanes >= 4 ? lanes : 1;
}

static double time_launch(Device *device, Load *load, int rounds) {
    buffer_zero(device, &load->sums, load->lanes * sizeof(float));
    device_check(device, clFinish(device->queue), "measuring the peak");
    double start = clock_seconds();
    LAUNCH(device, "peak/multiply_add", load->grid, MEMORY(&load->sums), FLOAT(1), FLOAT(1), INT(rounds));
    device_check(device, clFinish(device->queue), "measuring the peak");
    return clock_seconds() - start;
}

/* Every multiply-add has added one to its lane's sum. */
static void check_sums(Device *device, const Load *load, int multiply_adds) {
    float *sums = device_host_alloc(device, load->lanes, sizeof *sums);
    buffer_read(device, &load->sums, sums, load->lanes * sizeof *sums);
    for (size_t i = 0; sums && i < load->lanes; i++)
        if (sums[i] != (float)multiply_adds)
            device_fail(device, SIDEEYE_ERROR_DEVICE, "%s gave wrong sums when its peak was measured",
                        device->info.name);
    free(sums);
}

double device_peak_flops(Device *device) {
    Load load = {.grid = grid_groups(GROUPS_PER_UNIT * device->info.compute_units, 1, 1,
                                     device->info.is_gpu ? GPU_GROUP : 1, 1)};
    load.lanes = load.grid.global[0] * register_lanes(device);
    int rounds = FIRST_ROUNDS;
    time_launch(device, &load, rounds); // compiles
    while (device_ok(device) && rounds < MAX_ROUNDS && time_launch(device, &load, rounds) < LAUNCH_SECONDS)
        rounds *= 2;
    double seconds = INFINITY;
    for (int i = 0; i < LAUNCHES; i++)
        seconds = fmin(seconds, time_launch(device, &load, rounds));
    int multiply_adds = rounds * PEAK_STEPS * PEAK_CHAINS;
    check_sums(device, &load, multiply_adds);
    buffer_release(&load.sums);
    return device_ok(device) ? 2.0 * multiply_adds * (double)load.lanes / seconds : 0;
}
