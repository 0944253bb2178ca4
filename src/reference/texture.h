/* The plain twin of cl/view/describe.cl. */
#ifndef SIDEEYE_REFERENCE_TEXTURE_H
#define SIDEEYE_REFERENCE_TEXTURE_H

#include "cl/view/texture.h"
#include "reference/field.h"

/* Each kind of gradient is four channels: xx, yy, xy and magnitude. */
enum {
    RED,
    GREEN,
    BLUE,
    SQUARES,
    FINE,
    COARSE = FINE + 4,
    CHECKER = COARSE + 4,
    RED_BLUE,
    MAGENTA_GREEN,
    CORNER
};
enum { XX, YY, XY, MAGNITUDE };

typedef struct {
    Field levels[TEXTURE_LEVELS];
} ReferenceTexture;

ReferenceTexture reference_texture(Device *device, Field window);
void reference_texture_free(ReferenceTexture *texture);

/* Positions and sigma are in pixels. */
Sample reference_texture_at(const ReferenceTexture *texture, int level, float x, float y);
Sample reference_texture_around(const ReferenceTexture *texture, float x, float y, float sigma);
float reference_variance(Sample texture);

#endif
