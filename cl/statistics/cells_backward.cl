/* From the gradients of the cells to those of their samples, which overwrite the maps. The cells' gradients
 * are already divided by their numbers of samples. */

INLINED int cell_of(int x, int y, Level level) {
    return ((uint)y << level.halvings) / CELL_PX * cells_along(level.picture.width, level.halvings) +
           ((uint)x << level.halvings) / CELL_PX;
}

/* A sample is in two pairs at each lag: with its partner, and with the follower whose partner it is.
 * `cells` points at this octave of the first cell. */
INLINED float lowpass_gradient(global const float *lowpass, global const Products *cells, int x, int y,
                               Level level) {
    int stride = level.padded.width, at = y * stride + x;
    global const Products *own = cells + cell_of(x, y, level) * OCTAVES;
    float sum = 0;
#pragma unroll
    for (int i = 0; i < LOWPASS_LAGS; i++) {
        int2 lag = lowpass_lags[i];
        int step = lag.y * stride + lag.x;
        if (is_inside(level.picture, x - lag.x, y - lag.y))
            sum += own->lowpass_differences[i] * (lowpass[at] - lowpass[at - step]);
        if (is_inside(level.picture, x + lag.x, y + lag.y)) {
            global const Products *follower = cells + cell_of(x + lag.x, y + lag.y, level) * OCTAVES;
            sum += follower->lowpass_differences[i] * (lowpass[at] - lowpass[at + step]);
        }
    }
    return 2 * sum;
}

INLINED float4 lagged_magnitude_gradient(global const float4 *magnitudes, global const Products *cells, int x,
                                         int y, Level level) {
    int stride = level.padded.width, at = y * stride + x;
    global const Products *own = cells + cell_of(x, y, level) * OCTAVES;
    float4 sum = 0;
#pragma unroll
    for (int i = 0; i < MAGNITUDE_LAGS; i++) {
        int2 lag = magnitude_lags[i];
        int step = lag.y * stride + lag.x;
        if (is_inside(level.picture, x - lag.x, y - lag.y))
            sum += own->magnitude_by_partner[i] * magnitudes[at - step];
        if (is_inside(level.picture, x + lag.x, y + lag.y)) {
            global const Products *follower = cells + cell_of(x + lag.x, y + lag.y, level) * OCTAVES;
            sum += follower->magnitude_by_partner[i] * magnitudes[at + step] + follower->partner_magnitude[i];
        }
    }
    return sum;
}

INLINED float16 bands_gradient(Responses r, global const Products *cell, float4 by_lagged) {
    float8 by_magnitudes = cell->magnitudes, by_doubled = 0;
    float4 by_real = 0, magnitude_rows[ORIENTATIONS], real_rows[ORIENTATIONS];
#pragma unroll
    for (int k = 0; k < ORIENTATIONS; k++) {
        by_magnitudes += lane(r.magnitudes.lo, k) * cell->magnitude_by_magnitudes[k];
        by_doubled += lane(r.real.lo, k) * cell->real_by_doubled[k];
        by_real += lane(r.real.lo, k) * cell->real_by_reals[k];
        magnitude_rows[k] = folded(cell->magnitude_by_magnitudes[k] * r.magnitudes);
        real_rows[k] = folded(cell->real_by_doubled[k] * r.doubled) + cell->real_by_reals[k] * r.real.lo;
    }
    by_real += lane_sums(real_rows[0], real_rows[1], real_rows[2], real_rows[3]);
    by_lagged += lane_sums(magnitude_rows[0], magnitude_rows[1], magnitude_rows[2], magnitude_rows[3]);

    /* doubled = (x x - y y, 2 x y) / magnitude */
    float8 inverse = 1 / r.magnitudes;
    float4 x = r.real.hi * inverse.hi, y = r.imaginary.hi * inverse.hi;
    by_magnitudes += (float8)(by_lagged, -folded(by_doubled * r.doubled) * inverse.hi);
    float16 gradient;
    gradient.even =
        by_magnitudes * inverse * r.real + (float8)(by_real, 2 * (by_doubled.lo * x + by_doubled.hi * y));
    gradient.odd = by_magnitudes * inverse * r.imaginary +
                   (float8)((float4)0, 2 * (by_doubled.hi * x - by_doubled.lo * y));
    return gradient;
}

kernel void measure_cells_backward(global float4 *tones, global float16 *bands, global const float *lowpass,
                                   global const float4 *magnitudes, global const Slope *slopes,
                                   global const Products *products, Level level) {
    int x = get_global_id(0), y = get_global_id(1), at = y * level.padded.width + x;
    if (!is_inside(level.picture, x, y))
        return;
    int cell = cell_of(x, y, level);
    float4 by_tones = slope_at(slopes[cell * LEVELS + level.index], tones[at]);
    if (bands) {
        global const Products *cells = products + level.index;
        by_tones.x += lowpass_gradient(lowpass, cells, x, y, level);
        bands[at] = bands_gradient(responses_of(bands[at], magnitudes[at]), cells + cell * OCTAVES,
                                   lagged_magnitude_gradient(magnitudes, cells, x, y, level));
    }
    tones[at] = by_tones;
}
