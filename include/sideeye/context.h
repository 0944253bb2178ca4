/* Devices, and contexts on them. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_CONTEXT_H
#define SIDEEYE_PUBLIC_CONTEXT_H

#include "error.h"

typedef struct {
    char name[256], platform[256], driver[256];
    bool is_gpu;
    bool is_default; /* the best GPU, else the CPU */
    int compute_units;
    uint64_t memory_bytes;
} SideeyeDeviceInfo;

/* Describes up to `capacity` devices and sets `count` to that number. With no device, it fails with a
 * message that says what to install. */
SIDEEYE_API SideeyeStatus sideeye_list_devices(SideeyeDeviceInfo *devices, int capacity, int *count,
                                               SideeyeError *error);

/* The back end of convolutions. */
typedef enum { SIDEEYE_GEMM_AUTO, SIDEEYE_GEMM_CLBLAST, SIDEEYE_GEMM_BUILTIN } SideeyeGemm;

/* The shape of the hot kernels: vectors in registers for CPUs, tiles in local memory for GPUs. */
typedef enum {
    SIDEEYE_KERNELS_AUTO,
    SIDEEYE_KERNELS_CPU, /* the one of the last two that suits the device */
    SIDEEYE_KERNELS_GPU,
    SIDEEYE_KERNELS_NARROW, /* the CPU shape for registers of up to 8 floats */
    SIDEEYE_KERNELS_WIDE,   /* and for those of 16 */
} SideeyeKernels;

#define SIDEEYE_DEFAULT_DEVICE (-1)

typedef struct {
    int device; /* an index into sideeye_list_devices, or SIDEEYE_DEFAULT_DEVICE */
    SideeyeGemm gemm;
    SideeyeKernels kernels;
    /* Told of anything that makes a call slow, such as compiling kernels. May be NULL. */
    void (*notice)(void *user, const char *message);
    void *user;
} SideeyeSettings;

typedef struct SideeyeContext SideeyeContext;

SIDEEYE_API SideeyeSettings sideeye_default_settings(void);

/* NULL settings are the defaults. Close a context after its models. */
SIDEEYE_API SideeyeStatus sideeye_open(const SideeyeSettings *settings, SideeyeContext **context,
                                       SideeyeError *error);
SIDEEYE_API void sideeye_close(SideeyeContext **context);

/* Valid until the context is closed. */
SIDEEYE_API const SideeyeDeviceInfo *sideeye_device(const SideeyeContext *context);

#endif
