/* Between cells and windows. Row r of a sparse matrix is overlaps[starts[r]] up to overlaps[starts[r + 1]].
 */

/* Here and below, of every `step`th overlap from `first`. */
INLINED float16 weighted_products(global const Overlap *first, global const Overlap *end, int step,
                                  global const float16 *products) {
    float16 sum = 0;
    for (global const Overlap *overlap = first; overlap < end; overlap += step)
        sum += overlap->weight * products[overlap->index * PRODUCT_SLOTS];
    return sum;
}

INLINED float4 weighted_offsets(global const Overlap *first, global const Overlap *end, int step,
                                global const Marginals *cells, float4 origin) {
    float4 sum = 0;
    for (global const Overlap *overlap = first; overlap < end; overlap += step)
        sum += overlap->weight * (cells[overlap->index * LEVELS].mean - origin);
    return sum;
}

/* The parallel-axis rule moves each cell's moments to the window's mean. */
INLINED float16 weighted_central_moments(global const Overlap *first, global const Overlap *end, int step,
                                         global const Marginals *cells, float4 mean) {
    Marginals sum = {0};
    for (global const Overlap *overlap = first; overlap < end; overlap += step) {
        Marginals cell = cells[overlap->index * LEVELS];
        float4 d = cell.mean - mean;
        sum.second += overlap->weight * (cell.second + d * d);
        sum.cross += overlap->weight * (cell.cross + d * previous_channel(d));
        sum.third += overlap->weight * (cell.third + d * (3 * cell.second + d * d));
        sum.fourth += overlap->weight * (cell.fourth + d * (4 * cell.third + d * (6 * cell.second + d * d)));
    }
    return central_moments_of(sum);
}

/* The level of the moments that a work-item has. */
INLINED int slot_level(int slot) {
    return slot < PRODUCT_SLOTS ? slot * OCTAVES / PRODUCT_SLOTS : slot - PRODUCT_SLOTS;
}

kernel void pool(global const int *starts, global const Overlap *overlaps,
                 global const Marginals *cell_marginals, global const float16 *cell_products,
                 global Marginals *marginals, global float16 *products, int windows, int first_octave) {
    JOIN_TEAM(team, POOLING_TEAM);
    int item = linear_id() / team.size, slot = item % POOLING_SLOTS, level = slot_level(slot);
    bool is_idle = item >= windows * POOLING_SLOTS || level < first_octave;
    bool has_products = !is_idle && slot < PRODUCT_SLOTS, has_marginals = !is_idle && !has_products;
    int window = is_idle ? 0 : item / POOLING_SLOTS;
    global const Overlap *first = overlaps + starts[window] + team.member,
                         *end = overlaps + starts[window + 1];
    float16 sum = 0, central = 0;
    float4 mean = 0;
    if (has_products)
        sum = weighted_products(first, end, team.size, cell_products + slot);
    if (has_marginals) {
        mean = cell_marginals[overlaps[starts[window]].index * LEVELS + level].mean;
        sum.s0123 = weighted_offsets(first, end, team.size, cell_marginals + level, mean);
    }
    sum = team_sum(team, sum);
    mean += sum.s0123;
    if (has_marginals)
        central = weighted_central_moments(first, end, team.size, cell_marginals + level, mean);
    central = team_sum(team, central);
    if (has_products && team.member == 0)
        products[window * PRODUCT_SLOTS + slot] = sum;
    if (has_marginals && team.member == 0)
        marginals[window * LEVELS + level] = marginals_of(mean, central);
}

/* The windows' cubics, each expanded about the cell's mean. */
INLINED Slope merged_slopes(global const Overlap *overlap, global const Overlap *end,
                            global const Slope *windows, float4 centre, float share) {
    Slope sum = {centre};
    for (; overlap < end; overlap++) {
        Slope window = windows[overlap->index * LEVELS];
        float4 d = centre - window.centre;
        float weight = overlap->weight * share;
        sum.level += weight * slope_at(window, centre);
        sum.linear += weight * (window.linear + d * (2 * window.square + 3 * d * window.cube));
        sum.cross += weight * window.cross;
        sum.square += weight * (window.square + 3 * d * window.cube);
        sum.cube += weight * window.cube;
    }
    return sum;
}

/* One over the number of a cell's samples at a level. */
INLINED float sample_share(int cell, int level, Extent picture, int first_octave) {
    int halvings = level == PIXEL_LEVEL ? first_octave : level, columns = cells_along(picture.width, 0);
    return 1.0f / (cell_span(cell % columns, ((picture.width - 1) >> halvings) + 1, halvings) *
                   cell_span(cell / columns, ((picture.height - 1) >> halvings) + 1, halvings));
}

kernel void pool_backward(global const int *starts, global const Overlap *overlaps,
                          global const Slope *window_slopes, global const float16 *window_products,
                          global const Marginals *marginals, global Slope *slopes, global float16 *products,
                          Extent picture, int first_octave) {
    int cell = linear_id() / POOLING_SLOTS, slot = linear_id() % POOLING_SLOTS, level = slot_level(slot);
    if (cell >= cells_along(picture.width, 0) * cells_along(picture.height, 0) || level < first_octave)
        return;
    float share = sample_share(cell, level, picture, first_octave);
    global const Overlap *first = overlaps + starts[cell], *end = overlaps + starts[cell + 1];
    if (slot < PRODUCT_SLOTS)
        products[cell * PRODUCT_SLOTS + slot] =
            weighted_products(first, end, 1, window_products + slot) * share;
    else
        slopes[cell * LEVELS + level] =
            merged_slopes(first, end, window_slopes + level, marginals[cell * LEVELS + level].mean, share);
}
