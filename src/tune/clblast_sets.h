/* The parameters of CLBlast's product that are worth trying beside the default ones. Each set costs seconds
 * of compiling, so they are few. */
#ifndef SIDEEYE_TUNE_CLBLAST_SETS_H
#define SIDEEYE_TUNE_CLBLAST_SETS_H

#include "device/device.h"

/* Fills in set number `index` for the device's kernel shape, or returns false if there is none. */
bool clblast_set(const Device *device, int index, ClblastParameter parameters[CLBLAST_GEMM_PARAMETERS]);

#endif
