#include "cli/render/settings.h"

static void report_notice(void *user, const char *message) {
    (void)user;
    report("%s", message);
}

DeviceOptions device_options(SideeyeSettings *settings) {
    *settings = sideeye_default_settings();
    settings->notice = report_notice;
    return (DeviceOptions){{
        {"device", "N", &integer_value, &settings->device,
         .help = "a number from `" PROGRAM " devices` (default: the best GPU, else the CPU)",
         .high = MAX_DEVICES - 1},
        {"gemm", "auto|clblast|builtin", &choice_value, &settings->gemm,
         .help = "the back end of convolutions (default auto)"},
        {"kernels", "auto|cpu|gpu|narrow|wide", &choice_value, &settings->kernels,
         .help = "the shape of the hot kernels (default: the device's own)"},
    }};
}

DeviceOptions many_device_options(SideeyeSettings *settings, DeviceChoice *devices) {
    DeviceOptions options = device_options(settings);
    *devices = (DeviceChoice){0};
    options.table[0] =
        (Option){"device",
                 "N[,N...]|all",
                 &devices_value,
                 devices,
                 "numbers from `" PROGRAM " devices`, or all GPUs (default: the best GPU, else the CPU)",
                 .high = MAX_DEVICES - 1};
    return options;
}

Option model_option(const char **name) {
    *name = "fast";
    return (Option){"model", MODEL_WORDS, &text_value, name, .help = "by name, or a weights file"};
}
