/* Plain twins of cl/view/disarray_*.cl. Each returns a new field. */
#ifndef SIDEEYE_REFERENCE_DISARRAY_H
#define SIDEEYE_REFERENCE_DISARRAY_H

#include "reference/texture.h"

Field reference_guide(Device *device, const ReferenceTexture *texture, const Ring *ring);
Field reference_paint(Device *device, Field window, Field guide, const Ring *ring);
Field reference_warp(Device *device, Field painted, const Ring *ring);

/* The hashed noise of a lattice point, in [-1, 1). */
float reference_noise_at(int x, int y, uint32_t seed);

#endif
