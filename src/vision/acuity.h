/* Takes out what is too fine to see, sooner for colour than for brightness. */
#ifndef SIDEEYE_VISION_ACUITY_H
#define SIDEEYE_VISION_ACUITY_H

#include "cl/view/geometry.h"
#include "device/buffer.h"

/* Blurs `window` in place. `scratch` is overwritten. */
void acuity_blur(Device *device, const Ring *ring, Buffer *window, Buffer *scratch);

#endif
