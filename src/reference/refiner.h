/* Plain twins of cl/view/refiner.cl. */
#ifndef SIDEEYE_REFERENCE_REFINER_H
#define SIDEEYE_REFERENCE_REFINER_H

#include "cl/view/refiner.h"
#include "reference/texture.h"

/* The channels of a block's limits. */
enum { LIMIT_LOW, LIMIT_GAIN = 3, LIMIT_HIGH, LIMIT_CHANNELS = 8 };

/* Both fill fields that the caller made. */
void reference_blocks(Field shuffled, const ReferenceTexture *texture, const Ring *ring, Field blocks,
                      Field limits);
void reference_apply(Field shuffled, Field changes, Field limits, Field refined);

/* For the broad part, the textures are those of the finest cells. */
Sample reference_summary(const ReferenceTexture *wanted, const ReferenceTexture *got, const Ring *ring,
                         int column, int row, SummaryPart part);

#endif
