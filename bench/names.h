/* How reports name a device and its settings. */
#ifndef SIDEEYE_BENCH_NAMES_H
#define SIDEEYE_BENCH_NAMES_H

#include "sideeye.h"

#include <stdio.h>

static inline const char *gemm_name(SideeyeGemm gemm) {
    return (const char *[]){"auto", "clblast", "builtin"}[gemm];
}

static inline const char *kernels_name(SideeyeKernels kernels) {
    return (const char *[]){"auto", "cpu", "gpu", "narrow", "wide"}[kernels];
}

static inline void print_device(const SideeyeDeviceInfo *device, FILE *stream) {
    fprintf(stream, "%s (%s, driver %s)\n", device->name, device->platform, device->driver);
}

#endif
