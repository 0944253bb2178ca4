/* Colour, contrast and edge energy of a window, pooled at every scale: see cl/view/describe.cl. */
#ifndef SIDEEYE_VISION_TEXTURE_H
#define SIDEEYE_VISION_TEXTURE_H

#include "cl/view/geometry.h"
#include "cl/view/texture.h"
#include "device/buffer.h"

typedef struct {
    Buffer cells;
    TextureLayout layout;
} TextureMap;

void texture_describe(Device *device, TextureMap *map, const Ring *ring, const Buffer *window);

/* The same for the window that `map` describes, shrunk to a pixel for each of its finest cells. */
void texture_describe_broadly(Device *device, TextureMap *broad, const TextureMap *map);

#endif
