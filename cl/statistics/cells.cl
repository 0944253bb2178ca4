/* The moments of each cell, over its samples inside the picture. */

/* What samples read of their partners, kept apart so that gradients can overwrite the maps. */
kernel void extract_partners(global const float4 *tones, global const float16 *bands, global float *lowpass,
                             global float4 *magnitudes, Level level) {
    int x = get_global_id(0), y = get_global_id(1), at = y * level.padded.width + x;
    if (!is_inside(level.picture, x, y))
        return;
    lowpass[at] = tones[at].x;
    magnitudes[at] = magnitudes_of(bands[at].lo);
}

INLINED Marginals cell_marginals(Team team, global const float4 *tones, int stride, Extent cell,
                                 float share) {
    Marginals sum = {0};
    for (int y = 0; y < cell.height; y++)
        for (int x = team.member; x < cell.width; x += team.size)
            sum.mean += tones[y * stride + x] - tones[0];
    float4 mean = tones[0] + team_sum(team, sum.mean.s0123012301230123).s0123 * share;
    for (int y = 0; y < cell.height; y++)
        for (int x = team.member; x < cell.width; x += team.size) {
            float4 u = tones[y * stride + x] - mean, square = u * u;
            sum.second += square;
            sum.cross += u * previous_channel(u);
            sum.third += square * u;
            sum.fourth += square * square;
        }
    return marginals_of(mean, team_sum(team, central_moments_of(sum)) * share);
}

INLINED void add_own_products(Products *sum, Responses r) {
    sum->magnitudes += r.magnitudes;
    sum->doubled_squares += r.doubled * r.doubled;
    sum->parent_squares += r.magnitudes.hi * r.magnitudes.hi;
#pragma unroll
    for (int k = 0; k < ORIENTATIONS; k++) {
        sum->magnitude_by_magnitudes[k] += lane(r.magnitudes.lo, k) * r.magnitudes;
        sum->real_by_doubled[k] += lane(r.real.lo, k) * r.doubled;
        sum->real_by_reals[k] += lane(r.real.lo, k) * r.real.lo;
    }
}

/* A pair whose partner lies outside the picture adds nothing. */
INLINED void add_lagged_products(Products *sum, global const float *lowpass, global const float4 *magnitudes,
                                 int x, int y, Level level) {
    int stride = level.padded.width, at = y * stride + x;
#pragma unroll
    for (int i = 0; i < MAGNITUDE_LAGS; i++) {
        int2 lag = magnitude_lags[i];
        if (is_inside(level.picture, x - lag.x, y - lag.y)) {
            float4 partner = magnitudes[at - lag.y * stride - lag.x];
            sum->magnitude_by_partner[i] += magnitudes[at] * partner;
            sum->partner_magnitude[i] += partner;
        }
    }
#pragma unroll
    for (int i = 0; i < LOWPASS_LAGS; i++) {
        int2 lag = lowpass_lags[i];
        if (is_inside(level.picture, x - lag.x, y - lag.y))
            sum->lowpass_differences[i] += squared(lowpass[at] - lowpass[at - lag.y * stride - lag.x]);
    }
}

typedef union {
    Products products;
    float16 vectors[PRODUCTS_FLOATS / 16];
} ProductSums;

kernel void measure_cells(global const float4 *tones, global const float16 *bands,
                          global const float *lowpass, global const float4 *magnitudes,
                          global Marginals *marginals, global ProductSums *products, Level level) {
    JOIN_TEAM(team, CELL_TEAM);
    int column = get_global_id(0) / team.size, row = get_global_id(1), stride = level.padded.width;
    int left = column * CELL_PX >> level.halvings, top = row * CELL_PX >> level.halvings;
    bool is_idle = !is_inside(level.picture, left, top), stores = !is_idle && team.member == 0;
    if (is_idle && team.size == 1)
        return;
    int index = row * cells_along(level.picture.width, level.halvings) + column;
    Extent cell = {cell_span(column, level.picture.width, level.halvings),
                   is_idle ? 0 : cell_span(row, level.picture.height, level.halvings)};
    float share = 1.0f / (cell.width * cell.height);
    Marginals moments =
        cell_marginals(team, tones + (is_idle ? 0 : top * stride + left), stride, cell, share);
    if (stores)
        marginals[index * LEVELS + level.index] = moments;
    if (!bands)
        return;
    ProductSums sum = {0};
    for (int y = top; y < top + cell.height; y++)
        for (int x = left + team.member; x < left + cell.width; x += team.size)
            add_own_products(&sum.products, responses_of(bands[y * stride + x], magnitudes[y * stride + x]));
    for (int y = top; y < top + cell.height; y++)
        for (int x = left + team.member; x < left + cell.width; x += team.size)
            add_lagged_products(&sum.products, lowpass, magnitudes, x, y, level);
#pragma unroll
    for (int i = 0; i < PRODUCTS_FLOATS / 16; i++) {
        float16 mean = team_sum(team, sum.vectors[i]) * share;
        if (stores)
            products[index * OCTAVES + level.index].vectors[i] = mean;
    }
}
