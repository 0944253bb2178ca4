/* Plain twins of cl/view/disarray_*.cl. */
#ifndef SIDEEYE_REFERENCE_DISARRAY_H
#define SIDEEYE_REFERENCE_DISARRAY_H

#include "cl/view/disarray.h"
#include "reference/texture.h"

/* The guide's channels after the colour. */
enum { CONTRAST = BLUE + 1, COS_TWICE, SIN_TWICE, STRENGTH, ON_LINE };

/* Of some pooled texture: the guide's channels but the last, and the corners that a cell of it holds. */
Sample reference_look(Sample texture);
float reference_corners(Sample texture);

/* The guide's last channel, for the cell (x, y). */
LineKind reference_anchor(const ReferenceTexture *texture, const Ring *ring, int x, int y,
                          float eccentricity);

/* Each returns a new field. */
Field reference_guide(Device *device, const ReferenceTexture *texture, const Ring *ring);
Field reference_mix_cells(Device *device, Field window, Field cells, Field guide, const Ring *ring);
Field reference_paint(Device *device, Field window, const ReferenceTexture *texture, Field guide,
                      const Ring *ring);
Field reference_warp(Device *device, Field painted, const Ring *ring);

/* Of a window's column (axis 0) or row (axis 1). */
float reference_warp_shift(const Ring *ring, int index, int axis);

/* The random bits of a lattice point, and their noise in [-1, 1). */
uint32_t reference_hash_at(int x, int y, uint32_t seed);
float reference_noise_at(int x, int y, uint32_t seed);

#endif
