/* How much more of a picture's shape a result keeps than its target does. Without it, a network meets the
 * statistics by copying. */
#ifndef SIDEEYE_TRAIN_SHAPE_LOSS_H
#define SIDEEYE_TRAIN_SHAPE_LOSS_H

#include "device/buffer.h"

/* The three are `width` by `height` float4. `slopes` gets one float a pixel: the derivative by each of the
 * result's colours. */
double shape_loss_measure(Device *device, int width, int height, const Buffer *picture, const Buffer *result,
                          const Buffer *target, Buffer *slopes);

#endif
