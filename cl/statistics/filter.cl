/* From the picture's spectrum to those of a level's maps, and back. `gains` holds, for each frequency, the
 * radial gain of the first tone, of the other tones, of the bands and of the parents.
 *
 * Two real maps share each complex transform: luminance times (a + ib) comes back as the responses to the
 * even filters a and b, and the two colours pass through one filter together. */

INLINED int signed_frequency(int index, int size) {
    return 2 * index < size ? index : index - size;
}

/* Where a level's frequency lies in the full spectrum. */
INLINED int spectrum_index(int x, int y, Level level) {
    int width = level.padded.width << level.spectrum_halvings,
        height = level.padded.height << level.spectrum_halvings;
    int u = signed_frequency(x, level.padded.width), v = signed_frequency(y, level.padded.height);
    return (v < 0 ? v + height : v) * width + (u < 0 ? u + width : u);
}

/* Each gain twice, for a real and an imaginary part. The lobes are one-sided cubed cosines; the radial gains
 * already divide by the cubed radius. */
INLINED float16 band_gains(int x, int y, Level level, float4 gains) {
    float u = signed_frequency(x, level.padded.width) * (2.0f / level.padded.width);
    float v = signed_frequency(y, level.padded.height) * (2.0f / level.padded.height);
    float4 along =
        u * (float4)(1, M_SQRT1_2_F, 0, -M_SQRT1_2_F) + v * (float4)(0, M_SQRT1_2_F, 1, M_SQRT1_2_F);
    float8 lobes = (along > 0 ? along * along * along : 0).s00112233;
    return (float16)(lobes * gains.z, lobes * gains.w);
}

/* `bands` is null at the pixel level, here and below. */
kernel void filter(global const float4 *spectrum, global const float4 *gains, global float4 *tones,
                   global float16 *bands, Level level) {
    int x = get_global_id(0), y = get_global_id(1), at = y * level.padded.width + x;
    if (!is_inside(level.padded, x, y))
        return;
    float4 value = spectrum[spectrum_index(x, y, level)], gain = gains[at];
    tones[at] = value * gain.xxyy + (float4)(-value.y, value.x, 0, 0) * gain.y;
    if (bands)
        bands[at] = value.s0101010101010101 * band_gains(x, y, level, gain);
}

/* The pixel level goes first and overwrites the spectrum; the octaves add to it. */
kernel void filter_backward(global float4 *spectrum, global const float4 *gains, global const float4 *tones,
                            global const float16 *bands, Level level) {
    int x = get_global_id(0), y = get_global_id(1), at = y * level.padded.width + x;
    if (!is_inside(level.padded, x, y))
        return;
    global float4 *to = spectrum + spectrum_index(x, y, level);
    float4 tone = tones[at], gain = gains[at];
    float4 sum = tone * gain.xxyy + (float4)(tone.y, -tone.x, 0, 0) * gain.y;
    if (bands) {
        float16 weighted = bands[at] * band_gains(x, y, level, gain);
        float8 eight = weighted.lo + weighted.hi;
        float4 four = eight.lo + eight.hi;
        sum += *to + (float4)(four.lo + four.hi, 0, 0);
    }
    *to = sum;
}
