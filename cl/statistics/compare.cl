/* From the moments of windows to statistics, their error and its gradient. One work-item has one level of
 * one window. A statistic's weight is one over its scale, the difference that counts as a unit of error;
 * a moment that is no statistic has weight zero. */

/* Floors, in intensity, keep scales positive where the target is flat. */
#define PIXEL_FLOOR 0.02f
#define BAND_FLOOR (PIXEL_FLOOR / 2)
#define HIGHPASS_FLOOR (PIXEL_FLOOR / 4)
#define HUBER_DELTA 0.5f /* in scales; larger mismatches count only linearly */

/* Scales, relative to the target's deviations raised to the statistic's power. */
#define MEAN_SCALE 0.3f
#define VARIANCE_SCALE 0.5f
#define COVARIANCE_SCALE 0.7f
#define THIRD_SCALE 0.5f
#define FOURTH_SCALE 0.8f
#define MAGNITUDE_SCALE 0.4f
#define PHASE_SCALE 1.5f

#define FIRST_TONE ((float4)(1, 0, 0, 0))
#define LUMINANCE_TONE ((float4)(0, 1, 0, 0))
#define OPPONENT_TONES ((float4)(0, 1, 1, 1))
#define COLOUR_TONES ((float4)(0, 0, 1, 1))

/* Filtered tones have a true mean of zero, so their second moments are taken about that. */
INLINED float4 zero_mean_tones(int level) {
    return level == PIXEL_LEVEL ? FIRST_TONE : OPPONENT_TONES;
}

INLINED Marginals marginal_statistics(Marginals moments, int level) {
    float4 mean = moments.mean * zero_mean_tones(level);
    moments.second += mean * mean;
    moments.cross += mean * previous_channel(mean);
    return moments;
}

INLINED Slope marginal_slope(Marginals moments, Marginals by, int level) {
    float4 mean = moments.mean * zero_mean_tones(level);
    float4 by_mean =
        by.mean + 2 * by.second * mean + by.cross * previous_channel(mean) + next_channel(by.cross * mean);
    return (Slope){.centre = moments.mean,
                   .level = by_mean - 3 * by.third * moments.second - 4 * by.fourth * moments.third,
                   .linear = 2 * by.second,
                   .cross = by.cross,
                   .square = 3 * by.third,
                   .cube = 4 * by.fourth};
}

INLINED Marginals marginal_weights(Marginals statistics, float pixel_fourth, int level) {
    float fourth = pixel_fourth + squared(squared(2 * PIXEL_FLOOR));
    float third = fourth / sqrt(sqrt(fourth));
    if (level != PIXEL_LEVEL) {
        float4 inverse = 1 / sqrt(statistics.second + squared(BAND_FLOOR));
        return (Marginals){.second = COLOUR_TONES * inverse * inverse,
                           .cross = OPPONENT_TONES * inverse * previous_channel(inverse),
                           .third = FIRST_TONE / third};
    }
    float4 floors = FIRST_TONE * HIGHPASS_FLOOR + OPPONENT_TONES * PIXEL_FLOOR;
    float4 inverse = 1 / sqrt(statistics.second + floors * floors);
    return (Marginals){.mean = OPPONENT_TONES * inverse / MEAN_SCALE,
                       .second = inverse * inverse / VARIANCE_SCALE,
                       .cross = OPPONENT_TONES * inverse * previous_channel(inverse) / COVARIANCE_SCALE,
                       .third = LUMINANCE_TONE / (third * THIRD_SCALE),
                       .fourth = LUMINANCE_TONE / (fourth * FOURTH_SCALE)};
}

/* Turns the products of magnitudes into covariances. */
INLINED void centre_products(global Products *products) {
    float8 means = products->magnitudes;
    for (int k = 0; k < ORIENTATIONS; k++)
        products->magnitude_by_magnitudes[k] -= lane(means.lo, k) * means;
    for (int i = 0; i < MAGNITUDE_LAGS; i++)
        products->magnitude_by_partner[i] -= means.lo * products->partner_magnitude[i];
}

INLINED void centre_products_backward(global const Products *products, global Products *by) {
    float8 means = products->magnitudes, by_means = by->magnitudes;
    float4 rows[ORIENTATIONS];
    for (int k = 0; k < ORIENTATIONS; k++) {
        by_means -= lane(means.lo, k) * by->magnitude_by_magnitudes[k];
        rows[k] = folded(by->magnitude_by_magnitudes[k] * means);
    }
    by_means.lo -= lane_sums(rows[0], rows[1], rows[2], rows[3]);
    for (int i = 0; i < MAGNITUDE_LAGS; i++) {
        by_means.lo -= by->magnitude_by_partner[i] * products->partner_magnitude[i];
        by->partner_magnitude[i] = -by->magnitude_by_partner[i] * means.lo;
    }
    by->magnitudes = by_means;
}

INLINED void weigh_products(global const Products *moments, global Products *weights) {
    global const float8 *by_magnitudes = moments->magnitude_by_magnitudes;
    global const float4 *by_reals = moments->real_by_reals;
    float8 squares = (float8)(by_magnitudes[0].s0, by_magnitudes[1].s1, by_magnitudes[2].s2,
                              by_magnitudes[3].s3, moments->parent_squares);
    float4 real_squares = (float4)(by_reals[0].x, by_reals[1].y, by_reals[2].z, by_reals[3].w);
    float8 magnitudes = 1 / sqrt(squares + squared(BAND_FLOOR));
    float8 doubled = 1 / sqrt(moments->doubled_squares + squared(BAND_FLOOR));
    float4 reals = 1 / sqrt(real_squares + squared(BAND_FLOOR));
    *weights = (Products){.magnitudes = (float8)(magnitudes.lo / MAGNITUDE_SCALE, (float4)0)};
    for (int k = 0; k < ORIENTATIONS; k++) {
        float4 distinct = (int4)(0, 1, 2, 3) >= k ? (float4)1 : 0; /* of a symmetric matrix */
        weights->magnitude_by_magnitudes[k] =
            lane(magnitudes.lo, k) * (float8)(magnitudes.lo * distinct, magnitudes.hi);
        weights->real_by_reals[k] = lane(reals, k) * reals * distinct / PHASE_SCALE;
        weights->real_by_doubled[k] = lane(reals, k) * doubled / PHASE_SCALE;
    }
    for (int i = 0; i < MAGNITUDE_LAGS; i++)
        weights->magnitude_by_partner[i] = magnitudes.lo * magnitudes.lo;
    for (int i = 0; i < LOWPASS_LAGS; i++)
        weights->lowpass_differences[i] = 1 / (moments->lowpass_differences[i] + squared(PIXEL_FLOOR));
}

/* The targets hold each statistic struct followed by its weights. */
kernel void describe_target(global const Marginals *marginals, global const Products *products,
                            global Marginals *target_marginals, global Products *target_products, int windows,
                            int first_octave) {
    int at = linear_id(), window = at / LEVELS, level = at % LEVELS, octave = window * OCTAVES + level;
    if (window >= windows || level < first_octave)
        return;
    Marginals statistics = marginal_statistics(marginals[at], level);
    target_marginals[2 * at] = statistics;
    target_marginals[2 * at + 1] =
        marginal_weights(statistics, marginals[window * LEVELS + PIXEL_LEVEL].fourth.y, level);
    if (level == PIXEL_LEVEL)
        return;
    target_products[2 * octave] = products[octave];
    centre_products(target_products + 2 * octave);
    weigh_products(products + octave, target_products + 2 * octave + 1);
}

/* The error of `count` vectors of statistics, which may be overwritten by its gradient. */
INLINED float4 mismatch(global const float4 *statistics, global const float4 *target, global float4 *gradient,
                        int count, float share) {
    float4 sum = 0;
    for (int i = 0; i < count; i++) {
        float4 weight = target[count + i], scaled = (statistics[i] - target[i]) * weight;
        float4 limited = scaled > HUBER_DELTA ? HUBER_DELTA : scaled < -HUBER_DELTA ? -HUBER_DELTA : scaled;
        sum += limited * (2 * scaled - limited);
        gradient[i] = 2 * share * limited * weight;
    }
    return sum * share;
}

/* Overwrites the moments. */
kernel void compare(global Marginals *marginals, global Products *products,
                    global const Marginals *target_marginals, global const Products *target_products,
                    global const float *area_shares, global float *errors, global Slope *slopes,
                    global Products *by_products, int windows, int first_octave, float pixel_weight) {
    int at = linear_id(), window = at / LEVELS, level = at % LEVELS, octave = window * OCTAVES + level;
    if (window >= windows)
        return;
    if (level < first_octave) {
        errors[at] = 0;
        return;
    }
    float share = area_shares[window] / STATISTICS_PER_WINDOW * (level == PIXEL_LEVEL ? pixel_weight : 1);
    Marginals moments = marginals[at];
    marginals[at] = marginal_statistics(moments, level);
    float4 error =
        mismatch((global float4 *)(marginals + at), (global const float4 *)(target_marginals + 2 * at),
                 (global float4 *)(marginals + at), MARGINALS_FLOATS / 4, share);
    slopes[at] = marginal_slope(moments, marginals[at], level);
    if (level != PIXEL_LEVEL) {
        centre_products(products + octave);
        error += mismatch((global float4 *)(products + octave),
                          (global const float4 *)(target_products + 2 * octave),
                          (global float4 *)(by_products + octave), PRODUCTS_FLOATS / 4, share);
        centre_products_backward(products + octave, by_products + octave);
    }
    errors[at] = error.x + error.y + error.z + error.w;
}
