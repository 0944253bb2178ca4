/* The options that several subcommands share. */
#ifndef SIDEEYE_CLI_RENDER_SETTINGS_H
#define SIDEEYE_CLI_RENDER_SETTINGS_H

#include "tool/values.h"

#define MODEL_WORDS "fast|fgn|ttm|disarray|blur|FILE"

typedef struct {
    Option table[4];
} DeviceOptions;

/* Sets `settings` to the defaults, with notices on standard error, and returns the options that change it. */
DeviceOptions device_options(SideeyeSettings *settings);

/* The same, with a --device that takes several. */
DeviceOptions many_device_options(SideeyeSettings *settings, DeviceChoice *devices);

/* Sets `name` to the default model, and returns the option that changes it. */
Option model_option(const char **name);

#endif
