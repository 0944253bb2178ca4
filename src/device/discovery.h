#ifndef SIDEEYE_DEVICE_DISCOVERY_H
#define SIDEEYE_DEVICE_DISCOVERY_H

#include "sideeye.h"

#include <CL/cl.h>

/* Finds device number `index` of sideeye_list_devices, or the default one. */
SideeyeStatus discover_device(int index, cl_device_id *id, SideeyeDeviceInfo *info, SideeyeError *error);

#endif
