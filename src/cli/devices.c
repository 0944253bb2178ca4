#include "cli/commands.h"
#include "cli/render/settings.h"

#include <stdio.h>

static Exit run(char **arguments) {
    Operands none;
    if (!options_parse(&devices_command, (const Option *[]){NULL}, arguments, &none))
        return none.status;
    SideeyeDeviceInfo devices[MAX_DEVICES];
    SideeyeError error;
    int count = 0;
    if (sideeye_list_devices(devices, MAX_DEVICES, &count, &error))
        return report_error(&error);
    for (int i = 0; i < count; i++) {
        const SideeyeDeviceInfo *device = &devices[i];
        printf("%d: %s%s\n   %s, %d compute units, %.1f GiB; %s, driver %s\n", i, device->name,
               device->is_default ? " (default)" : "", device->is_gpu ? "GPU" : "CPU", device->compute_units,
               (double)device->memory_bytes / (1 << 30), device->platform, device->driver);
    }
    return EXIT_DONE;
}

const Command devices_command = {
    .name = "devices",
    .summary = "List the OpenCL devices, by the numbers that --device takes",
    .synopsis = "",
    .details = "The default is the best GPU, else the CPU.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " devices\n",
    .run = run,
};
