#ifndef SIDEEYE_NN_TENSOR_H
#define SIDEEYE_NN_TENSOR_H

#include "cl/common/conv.h"
#include "device/launch.h"

typedef struct {
    int width, height, channels;
} TensorSize;

/* Where a gradient goes: nowhere if `buffer` is NULL, and on top of what is there if `accumulate` is set. */
typedef struct {
    Buffer *buffer;
    bool accumulate;
} GradientTarget;

static inline size_t tensor_count(TensorSize size) {
    return (size_t)size.width * (size_t)size.height * (size_t)size.channels;
}

static inline size_t tensor_bytes(TensorSize size) {
    return tensor_count(size) * sizeof(float);
}

/* For kernels written with cl/common/channels.cl. */
static inline Grid grid_channels(const Device *device, int width, int height) {
    return grid_2d(device->gpu_shape ? width * CHANNEL_BLOCK : width, height);
}

#endif
