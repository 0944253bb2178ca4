/* A smooth warp: even a lone shape is seen slightly out of place. Each axis moves by noise along that axis
 * alone, so horizontal and vertical edges stay straight. */

/* The noise is fixed to the full-size picture, so that it runs on unbroken from ring to ring. */
static inline float2 warp_displacement(const Ring *ring, float x, float y) {
    float eccentricity = eccentricity_at(ring, x, y), scale = 1 << ring->octave;
    // Two octaves of noise are mixed, whose pitches lie either side of the wanted one.
    int pitch_bits = as_int(GREATER(WARP_PITCH_ECCENTRICITIES * eccentricity * scale, WARP_MIN_PITCH_PX));
    int octave = pitch_bits >> 23;
    float coarser = as_float((pitch_bits & 0x7fffff) | 0x3f800000) - 1;
    float4 at = (float4)(x + ring->left, y + ring->top, (x + ring->left) / 2, (y + ring->top) / 2) *
                (scale / as_float(octave << 23));
    int4 knot = convert_int4(at);
    float4 share = at - convert_float4(knot);
    int4 stream = 2 * octave + (int4)(0, 1, 2, 3);
    float8 knots = signed_noise(hash_points((int8)(knot, knot + 1), (int8)(stream, stream), ring->seed));
    float4 noise = knots.lo + (knots.hi - knots.lo) * share * share * (3 - 2 * share);
    return (noise.lo + (noise.hi - noise.lo) * coarser) * (WARP_PEAK_ECCENTRICITIES * eccentricity);
}

/* The fourth value is a name, so it comes from the nearest pixel. */
kernel void disarray_warp(global const float4 *from, global float4 *to, Ring ring) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= ring.width || y >= ring.height)
        return;
    float2 move = warp_displacement(&ring, x + 0.5f, y + 0.5f);
    int left = floor_int(move.x), top = floor_int(move.y);
    float4 across = catmull_rom(move.x - left), down = catmull_rom(move.y - top), rows[4];
    int4 columns = x + left + (int4)(-1, 0, 1, 2);
    columns = WITHIN(columns, (int4)0, (int4)(ring.real_width - 1));
    float name = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        global const float4 *row = from + WITHIN(y + top - 1 + i, 0, ring.real_height - 1) * ring.width;
        rows[i] = across.x * row[columns.x] + across.y * row[columns.y] + across.z * row[columns.z] +
                  across.w * row[columns.w];
        if (i == (move.y - top < 0.5f ? 1 : 2))
            name = row[move.x - left < 0.5f ? columns.y : columns.z].w;
    }
    float4 colour = down.x * rows[0] + down.y * rows[1] + down.z * rows[2] + down.w * rows[3];
    to[y * ring.width + x] = (float4)(WITHIN(colour, (float4)0, (float4)1).xyz, name);
}
