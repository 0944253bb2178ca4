#include "reference/disarray.h"

#include "base/numbers.h"
#include "cl/view/disarray.h"

#include <math.h>
#include <string.h>

/* Two octaves, at `position` in the ring's picture. */
static float warp_noise(const Ring *ring, float position, int axis, float eccentricity) {
    enum { EXPONENT_BIAS = 127 };
    float pitch = fmaxf(ldexpf(WARP_PITCH_ECCENTRICITIES * eccentricity, ring->octave), WARP_MIN_PITCH_PX);
    int finer = ilogbf(pitch);
    float sum = 0;
    for (int octave = finer; octave <= finer + 1; octave++) {
        float at = ldexpf(position, ring->octave - octave);
        float share = at - floorf(at);
        share *= share * (3 - 2 * share);
        int stream = 2 * (octave + EXPONENT_BIAS) + axis;
        float value = (1 - share) * reference_noise_at((int)at, stream, ring->seed) +
                      share * reference_noise_at((int)at + 1, stream, ring->seed);
        sum += value * (1 - fabsf(ldexpf(pitch, -finer) - 1 - (float)(octave - finer)));
    }
    return sum;
}

float reference_warp_shift(const Ring *ring, int index, int axis) {
    float from_gaze = (float)index + 0.5F - (axis ? ring->gaze_y : ring->gaze_x);
    bool is_uniform = ring->uniform > 0;
    float eccentricity =
        is_uniform ? ring->uniform / sqrtf(2) : effective_eccentricity(fabsf(from_gaze), ring->fovea);
    int position = index + (axis ? ring->top : ring->left);
    float steady = reference_hash_at(axis, !is_uniform && from_gaze > 0, ring->seed) & 1 ? 1 : -1;
    float shift = WARP_ECCENTRICITIES * eccentricity *
                  reference_ramp(ldexpf(eccentricity, ring->octave), WARP_ONSET_PX, WARP_FULL_PX) *
                  (steady + WARP_VARIATION * warp_noise(ring, (float)position + 0.5F, axis, eccentricity));
    int to_border =
        clamp_int((axis ? ring->picture_height : ring->picture_width) - 1 - position, 0, position);
    return copysignf(fminf(fabsf(shift), WARP_BORDER_SLOPE * (float)to_border), shift);
}

/* The place that a line's centre comes from, drawn to a whole pixel unless it is nearly midway. */
static float warp_source(const Ring *ring, int index, int axis) {
    float shift = reference_warp_shift(ring, index, axis);
    float blend = fminf(1, ldexpf(WARP_BLEND_PX, ring->octave));
    return (float)index + 0.5F + floorf(shift) +
           reference_ramp(shift - floorf(shift), (1 - blend) / 2, (1 + blend) / 2);
}

Field reference_warp(Device *device, Field painted, const Ring *ring) {
    Field warped = field_create(device, painted.width, painted.height, painted.channels);
    for (int row = 0; warped.values && row < warped.height; row++)
        for (int column = 0; column < warped.width; column++) {
            float x = warp_source(ring, column, 0);
            float y = warp_source(ring, row, 1);
            memcpy(field_at(warped, column, row), field_bilinear(painted, x, y).at, 3 * sizeof(float));
            field_at(warped, column, row)[3] = field_at(painted, (int)floorf(x), (int)floorf(y))[3];
        }
    return warped;
}
