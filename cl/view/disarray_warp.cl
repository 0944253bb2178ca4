/* A smooth warp: even a lone shape is seen slightly out of place. Columns move whole, and so do rows, each by
 * a share of its own distance from the gaze. So horizontal and vertical edges stay exactly straight. */

/* Value noise with knots 2^(exponent - 127) pixels apart. */
static inline float warp_noise(float position, int exponent, int axis, uint seed) {
    float at = position * as_float((254 - exponent) << 23);
    int knot = (int)at;
    float8 ends = signed_noise(hash_points(knot + (int8)(0, 1, 0, 0, 0, 0, 0, 0), 2 * exponent + axis, seed));
    return ends.s0 + (ends.s1 - ends.s0) * ease(at - knot);
}

/* The noise is fixed to the full-size picture, so that it runs on unbroken from ring to ring. Two octaves of
 * it are mixed, whose pitches lie either side of the wanted one. It varies a steady shift, which the seed
 * turns inwards or outwards for each side of the gaze; noise alone would stretch shapes where it changes
 * sign. */
static inline float warp_shift(const Ring *ring, float eccentricity, float position, int axis, int side) {
    float scale = 1 << ring->octave;
    int pitch_bits = as_int(GREATER(WARP_PITCH_ECCENTRICITIES * scale * eccentricity, WARP_MIN_PITCH_PX));
    float coarseness = as_float((pitch_bits & 0x7fffff) | 0x3f800000) - 1;
    float finer = warp_noise(position * scale, pitch_bits >> 23, axis, ring->seed);
    float coarser = warp_noise(position * scale, (pitch_bits >> 23) + 1, axis, ring->seed);
    float steady = hash_points(axis, side, ring->seed).s0 & 1 ? 1 : -1;
    return WARP_ECCENTRICITIES * eccentricity * ramp(scale * eccentricity, WARP_ONSET_PX, WARP_FULL_PX) *
           (steady + WARP_VARIATION * (finer + (coarser - finer) * coarseness));
}

/* One work-item a line: the columns, then the rows. */
kernel void warp_plan(global WarpLine *lines, Ring ring) {
    int line = linear_id(), axis = line >= ring.width, index = line - axis * ring.width;
    if (axis && index >= ring.height)
        return;
    float from_gaze = index + 0.5f - (axis ? ring.gaze_y : ring.gaze_x);
    float eccentricity = ring.uniform > 0
                             ? ring.uniform * M_SQRT1_2_F
                             : effective_eccentricity(GREATER(from_gaze, -from_gaze), ring.fovea);
    int position = index + (axis ? ring.top : ring.left);
    int to_end = (axis ? ring.picture_height : ring.picture_width) - 1 - position;
    float limit = WARP_BORDER_SLOPE * WITHIN(to_end, 0, position);
    float shift = warp_shift(&ring, eccentricity, position + 0.5f, axis, ring.uniform == 0 && from_gaze > 0);
    shift = WITHIN(shift, -limit, limit);

    // Most lines move by whole pixels, since interpolating would blur them; but not by an outer ring's large
    // ones, which would put a step in an edge where rings meet.
    float blend = LESSER(WARP_BLEND_PX * (1 << ring.octave), 1.0f);
    int whole = floor_int(shift), last = (axis ? ring.real_height : ring.real_width) - 1;
    lines[line] = (WarpLine){WITHIN(index + whole, 0, last), WITHIN(index + whole + 1, 0, last),
                             ramp(shift - whole, 0.5f - blend / 2, 0.5f + blend / 2), shift};
}

/* The fourth value of a pixel is a name, so it comes whole from the nearer of two. */
static inline float4 warp_mix(float4 first, float4 second, float share) {
    return first + (second - first) * (float4)((float3)share, share < 0.5f ? 0.0f : 1.0f);
}

kernel void disarray_warp(global const float4 *from, global const WarpLine *lines, global float4 *to,
                          Ring ring) {
    int left = QUAD_PX * get_global_id(0), y = get_global_id(1);
    if (left >= ring.width || y >= ring.height)
        return;
    WarpLine row = lines[ring.width + y];
    global const float4 *upper = from + row.first * ring.width, *lower = from + row.second * ring.width;
#pragma unroll
    for (int x = left; x < left + QUAD_PX; x++) {
        WarpLine column = lines[x];
        to[y * ring.width + x] =
            warp_mix(warp_mix(upper[column.first], lower[column.first], row.share),
                     warp_mix(upper[column.second], lower[column.second], row.share), column.share);
    }
}
