/* What `tune` found, in the cache of a device and its kernel shape. */
#ifndef SIDEEYE_DEVICE_STORED_TUNING_H
#define SIDEEYE_DEVICE_STORED_TUNING_H

#include "device/device.h"

enum { GEMM_CHOICES = SIDEEYE_GEMM_BUILTIN + 1 };

/* All zeros is untuned. The losers' parameters are kept for when the settings choose a back end. */
typedef struct {
    SideeyeGemm winners[CONV_CLASS_COUNT];
    int tile_batches[GEMM_CHOICES][CONV_CLASS_COUNT]; /* by back end */
    ClblastParameter clblast[CLBLAST_GEMM_PARAMETERS];
} StoredTuning;

/* Untuned if the entry is missing, damaged, or was measured with other kernels. */
StoredTuning stored_tuning_read(const Device *device);

/* Returns whether it was stored. */
bool stored_tuning_write(const Device *device, const StoredTuning *stored);

/* What a device whose settings say `gemm` should follow. */
Tuning stored_tuning_for(const StoredTuning *stored, SideeyeGemm gemm);

#endif
