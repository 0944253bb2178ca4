#ifndef SIDEEYE_DEVICE_PEAK_H
#define SIDEEYE_DEVICE_PEAK_H

#include "device/device.h"

/* Float32 operations a second, at the best of several short launches. */
double device_peak_flops(Device *device);

#endif
