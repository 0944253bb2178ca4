#include "reference/field.h"

#include "base/numbers.h"

#include <math.h>

size_t field_count(Field field) {
    return (size_t)field.width * (size_t)field.height * (size_t)field.channels;
}

Field field_create(Device *device, int width, int height, int channels) {
    Field field = {width, height, channels, NULL};
    field.values = device_host_alloc(device, field_count(field), sizeof(float));
    return field;
}

Field field_read(Device *device, const Buffer *buffer, int width, int height, int channels) {
    Field field = field_create(device, width, height, channels);
    buffer_read(device, buffer, field.values, field_count(field) * sizeof(float));
    return field;
}

float *field_at(Field field, int x, int y) {
    return field.values + field.channels * (clamp_int(y, 0, field.height - 1) * field.width +
                                            clamp_int(x, 0, field.width - 1));
}

static float tent(float distance) {
    return fmaxf(0, 1 - distance);
}

float reference_cubic(float offset) {
    float d = fabsf(offset);
    if (d < 1)
        return 1.5F * d * d * d - 2.5F * d * d + 1;
    return d < 2 ? -0.5F * d * d * d + 2.5F * d * d - 4 * d + 2 : 0;
}

static float halving_tap(float distance) {
    return distance < 1 ? 0.375F : 0.125F;
}

/* A weighted sum of the 4x4 cells around (x, y). */
static Sample filter(Field field, float x, float y, float (*weight)(float distance)) {
    Sample sum = {{0}};
    int left = (int)floorf(x - 0.5F) - 1;
    int top = (int)floorf(y - 0.5F) - 1;
    for (int row = top; row < top + 4; row++)
        for (int column = left; column < left + 4; column++) {
            float share = weight(fabsf((float)column + 0.5F - x)) * weight(fabsf((float)row + 0.5F - y));
            for (int channel = 0; channel < field.channels; channel++)
                sum.at[channel] += share * field_at(field, column, row)[channel];
        }
    return sum;
}

Sample field_bilinear(Field field, float x, float y) {
    return filter(field, x, y, tent);
}

Sample field_bicubic(Field field, float x, float y) {
    return filter(field, x, y, reference_cubic);
}

Field field_halve(Device *device, Field field) {
    Field half = field_create(device, (field.width + 1) / 2, (field.height + 1) / 2, field.channels);
    for (int y = 0; half.values && y < half.height; y++)
        for (int x = 0; x < half.width; x++) {
            Sample mean = filter(field, (float)(2 * x + 1), (float)(2 * y + 1), halving_tap);
            for (int channel = 0; channel < field.channels; channel++)
                field_at(half, x, y)[channel] = mean.at[channel];
        }
    return half;
}

double field_error(Field actual, Field expected) {
    if (!actual.values || !expected.values)
        return INFINITY;
    double worst = 0;
    for (int channel = 0; channel < expected.channels; channel++) {
        double difference = 0;
        double largest = 1e-30;
        for (size_t i = (size_t)channel; i < field_count(expected); i += (size_t)expected.channels) {
            if (!isfinite(actual.values[i]))
                return INFINITY;
            difference = fmax(difference, fabs((double)actual.values[i] - expected.values[i]));
            largest = fmax(largest, fabs((double)expected.values[i]));
        }
        worst = fmax(worst, difference / largest);
    }
    return worst;
}

float reference_ramp(float value, float start, float end) {
    return fminf(1, fmaxf(0, (value - start) / (end - start)));
}

float reference_eccentricity(const Ring *ring, float x, float y) {
    return ring->uniform > 0
               ? ring->uniform
               : effective_eccentricity(hypotf(x - ring->gaze_x, y - ring->gaze_y), ring->fovea);
}
