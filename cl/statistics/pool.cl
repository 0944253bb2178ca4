/* Between cells and windows. Row r of a sparse matrix is overlaps[starts[r]] up to overlaps[starts[r + 1]].
 */

INLINE float16 weighted_products(global const Overlap *overlap, global const Overlap *end,
                                 global const float16 *products) {
    float16 sum = 0;
    for (; overlap < end; overlap++)
        sum += overlap->weight * products[overlap->index * PRODUCT_SLOTS];
    return sum;
}

/* The parallel-axis rule moves each cell's moments to the window's mean. */
INLINE Marginals merged_marginals(global const Overlap *first, global const Overlap *end,
                                  global const Marginals *cells) {
    Marginals sum = {0};
    float4 origin = cells[first->index * LEVELS].mean;
    for (global const Overlap *overlap = first; overlap < end; overlap++)
        sum.mean += overlap->weight * (cells[overlap->index * LEVELS].mean - origin);
    sum.mean += origin;
    for (global const Overlap *overlap = first; overlap < end; overlap++) {
        Marginals cell = cells[overlap->index * LEVELS];
        float4 d = cell.mean - sum.mean;
        sum.second += overlap->weight * (cell.second + d * d);
        sum.cross += overlap->weight * (cell.cross + d * previous_channel(d));
        sum.third += overlap->weight * (cell.third + d * (3 * cell.second + d * d));
        sum.fourth += overlap->weight * (cell.fourth + d * (4 * cell.third + d * (6 * cell.second + d * d)));
    }
    return sum;
}

/* The level of the moments that a work-item has. */
INLINE int slot_level(int slot) {
    return slot < PRODUCT_SLOTS ? slot * OCTAVES / PRODUCT_SLOTS : slot - PRODUCT_SLOTS;
}

kernel void pool(global const int *starts, global const Overlap *overlaps,
                 global const Marginals *cell_marginals, global const float16 *cell_products,
                 global Marginals *marginals, global float16 *products, int windows, int first_octave) {
    int window = linear_id() / POOLING_SLOTS, slot = linear_id() % POOLING_SLOTS, level = slot_level(slot);
    if (window >= windows || level < first_octave)
        return;
    global const Overlap *first = overlaps + starts[window], *end = overlaps + starts[window + 1];
    if (slot < PRODUCT_SLOTS)
        products[window * PRODUCT_SLOTS + slot] = weighted_products(first, end, cell_products + slot);
    else
        marginals[window * LEVELS + level] = merged_marginals(first, end, cell_marginals + level);
}

/* The windows' cubics, each expanded about the cell's mean. */
INLINE Slope merged_slopes(global const Overlap *overlap, global const Overlap *end,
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
INLINE float sample_share(int cell, int level, Extent picture, int first_octave) {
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
        products[cell * PRODUCT_SLOTS + slot] = weighted_products(first, end, window_products + slot) * share;
    else
        slopes[cell * LEVELS + level] =
            merged_slopes(first, end, window_slopes + level, marginals[cell * LEVELS + level].mean, share);
}
