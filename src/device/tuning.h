/* Choices that change the speed of convolutions, and their results only by rounding. All zeros is untuned.
 * Assign a device's tuning before opening the models that should follow it. */
#ifndef SIDEEYE_DEVICE_TUNING_H
#define SIDEEYE_DEVICE_TUNING_H

#include "sideeye.h"

typedef enum {
    CONV_SMALL,      /* all that is none of the below, such as every layer of `fast` */
    CONV_POINTWISE,  /* 1x1 between many channels: conv3 of `fgn` */
    CONV_LARGE,      /* a large kernel: conv2 */
    CONV_LARGE_THIN, /* a large kernel with few inputs or outputs: conv1 and conv4 */
    CONV_CLASS_COUNT,
} ConvClass;

typedef struct {
    char name[8];
    int value;
} ClblastParameter;

enum { CLBLAST_GEMM_PARAMETERS = 16, MAX_TILE_BATCH = 128 };

typedef struct {
    SideeyeGemm backends[CONV_CLASS_COUNT]; /* for when the settings say SIDEEYE_GEMM_AUTO */
    int tile_batch, thin_tile_batch;        /* Fourier tiles in one product, up to MAX_TILE_BATCH */
    /* All of those of CLBlast's kernel Xgemm, or none. CLBlast keeps them for the rest of the process. */
    ClblastParameter clblast[CLBLAST_GEMM_PARAMETERS];
    bool clblast_told; /* set when CLBlast has been given them */
} Tuning;

#endif
