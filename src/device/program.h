/* A program is a folder of cl/, after the files of cl/common/; within each, headers come before kernels,
 * and otherwise the order is alphabetical. */
#ifndef SIDEEYE_DEVICE_PROGRAM_H
#define SIDEEYE_DEVICE_PROGRAM_H

#include "device/device.h"

/* Builds the program on first use. NULL after a failure. */
cl_program program_find(Device *device, const char *folder);

#endif
