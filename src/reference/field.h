/* A grid of values on the host, for the twins of the kernels that shape a view. */
#ifndef SIDEEYE_REFERENCE_FIELD_H
#define SIDEEYE_REFERENCE_FIELD_H

#include "cl/view/geometry.h"
#include "reference/check.h"

enum { FIELD_MAX_CHANNELS = 16 };

/* `values` is NULL after a failure. The caller frees it. */
typedef struct {
    int width, height, channels;
    float *values;
} Field;

typedef struct {
    float at[FIELD_MAX_CHANNELS];
} Sample;

Field field_create(Device *device, int width, int height, int channels);
Field field_read(Device *device, const Buffer *buffer, int width, int height, int channels);
size_t field_count(Field field);

/* Beyond the edge, the edge repeats. */
float *field_at(Field field, int x, int y);

/* Catmull-Rom's weight. */
float reference_cubic(float offset);

/* At (x, y) in cells, where the first cell's centre is 0.5. */
Sample field_bilinear(Field field, float x, float y);
Sample field_bicubic(Field field, float x, float y);

/* Half the size, rounded up, by the filter 1 3 3 1. */
Field field_halve(Device *device, Field field);

/* The worst of each channel's own relative error, since channels differ in size. */
double field_error(Field actual, Field expected);

float reference_ramp(float value, float start, float end);
float reference_eccentricity(const Ring *ring, float x, float y);

#endif
