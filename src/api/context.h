#ifndef SIDEEYE_API_CONTEXT_H
#define SIDEEYE_API_CONTEXT_H

#include "device/device.h"

struct SideeyeContext {
    Device *device;
};

#endif
