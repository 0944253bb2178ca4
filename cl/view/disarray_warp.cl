/* A smooth warp: even a lone shape is seen slightly out of place. Each axis moves by noise along that axis
 * alone, so horizontal and vertical edges stay straight. */

/* Value noise with knots 2^(exponent - 127) pixels apart. */
static inline float8 warp_noise(float8 position, int8 exponent, int axis, uint seed) {
    float8 at = position * as_float8((254 - exponent) << 23);
    int8 knot = convert_int8(at), stream = 2 * exponent + axis;
    float8 share = at - convert_float8(knot);
    float8 before = signed_noise(hash_points(knot, stream, seed)),
           after = signed_noise(hash_points(knot + 1, stream, seed));
    return before + (after - before) * share * share * (3 - 2 * share);
}

/* The noise is fixed to the full-size picture, so that it runs on unbroken from ring to ring. Two octaves of
 * it are mixed, whose pitches lie either side of the wanted one. */
static inline float8 warp_shift(const Ring *ring, float8 eccentricity, float8 position, int axis) {
    float scale = 1 << ring->octave;
    int8 pitch_bits =
        as_int8(GREATER(WARP_PITCH_ECCENTRICITIES * scale * eccentricity, (float8)WARP_MIN_PITCH_PX));
    float8 coarseness = as_float8((pitch_bits & 0x7fffff) | 0x3f800000) - 1;
    float8 finer = warp_noise(position * scale, pitch_bits >> 23, axis, ring->seed);
    float8 coarser = warp_noise(position * scale, (pitch_bits >> 23) + 1, axis, ring->seed);
    return (finer + (coarser - finer) * coarseness) * (WARP_PEAK_ECCENTRICITIES * eccentricity);
}

/* The fourth value is a name, so it comes from the nearest pixel. */
static inline float4 sample_shifted(global const float4 *from, const Ring *ring, int x, int y, float2 move) {
    int left = floor_int(move.x), top = floor_int(move.y);
    float4 across = catmull_rom(move.x - left), down = catmull_rom(move.y - top), sums[4];
    int4 columns = x + left + (int4)(-1, 0, 1, 2), rows = y + top + (int4)(-1, 0, 1, 2);
    columns = WITHIN(columns, (int4)0, (int4)(ring->real_width - 1));
    rows = WITHIN(rows, (int4)0, (int4)(ring->real_height - 1)) * ring->width;
    int starts[4] = {rows.x, rows.y, rows.z, rows.w};
#pragma unroll
    for (int i = 0; i < 4; i++) {
        global const float4 *row = from + starts[i];
        sums[i] = across.x * row[columns.x] + across.y * row[columns.y] + across.z * row[columns.z] +
                  across.w * row[columns.w];
    }
    float4 colour = down.x * sums[0] + down.y * sums[1] + down.z * sums[2] + down.w * sums[3];
    int nearest = (move.y - top < 0.5f ? rows.y : rows.z) + (move.x - left < 0.5f ? columns.y : columns.z);
    return (float4)(WITHIN(colour, (float4)0, (float4)1).xyz, from[nearest].w);
}

/* One work-item a run of eight pixels, whose shifts are worked out abreast. */
kernel void disarray_warp(global const float4 *from, global float4 *to, Ring ring) {
    int left = WARP_RUN_PX * get_global_id(0), y = get_global_id(1);
    if (left >= ring.width || y >= ring.height)
        return;
    float eccentricities[WARP_RUN_PX], across[WARP_RUN_PX], down[WARP_RUN_PX];
#pragma unroll
    for (int i = 0; i < WARP_RUN_PX; i++)
        eccentricities[i] = eccentricity_at(&ring, left + i + 0.5f, y + 0.5f);
    float8 eccentricity = vload8(0, eccentricities);
    vstore8(warp_shift(&ring, eccentricity, ring.left + left + 0.5f + (float8)(0, 1, 2, 3, 4, 5, 6, 7), 0), 0,
            across);
    vstore8(warp_shift(&ring, eccentricity, ring.top + y + 0.5f, 1), 0, down);
    for (int i = 0; i < WARP_RUN_PX; i++)
        to[y * ring.width + left + i] =
            sample_shifted(from, &ring, left + i, y, (float2)(across[i], down[i]));
}
