/* What the target's windows say of the colours in a cell. Windows of low variance count most, since they say
 * most: a cell in a flat window has that window's colour, whatever the others hold. */

#define PALETTE_VARIANCE_FLOOR 1e-7f /* squared intensity, far below one level's */

INLINED float floored_root(float variance) {
    return sqrt(variance > 0 ? variance : 0);
}

/* The columns of the covariance's Cholesky factor, after the mean. */
INLINED float16 palette_of(Marginals m) {
    float luminance = floored_root(m.second.y);
    float2 tint = m.cross.zy * (luminance / (m.second.y + PALETTE_VARIANCE_FLOOR));
    float rest = m.second.z - squared(tint.x), red_blue = floored_root(rest);
    float hue = (m.cross.w - tint.x * tint.y) * red_blue / (squared(red_blue) + PALETTE_VARIANCE_FLOOR);
    float rest_of_hue = floored_root(m.second.w - squared(tint.y) - squared(hue));
    float fineness = floored_root(m.second.x / (m.second.y + PALETTE_VARIANCE_FLOOR));
    return (float16)(rgb_change(m.mean.yzwx) + (float4)(0.5f, 0.5f, 0.5f, 1),
                     rgb_change((float4)(luminance, tint, 0)) + (float4)(0, 0, 0, fineness),
                     rgb_change((float4)(0, red_blue, hue, 0)), rgb_change((float4)(0, 0, rest_of_hue, 0)));
}

kernel void describe_palette(global const int *starts, global const Overlap *overlaps,
                             global const Marginals *targets, global const float *area_shares,
                             global float16 *palette, int cells) {
    int cell = linear_id();
    if (cell >= cells)
        return;
    Marginals sum = {0};
    float total = 0;
    for (int i = starts[cell]; i < starts[cell + 1]; i++) {
        Marginals window = targets[2 * (overlaps[i].index * LEVELS + PIXEL_LEVEL)];
        float variance = window.second.y + window.second.z + window.second.w;
        float weight =
            overlaps[i].weight * area_shares[overlaps[i].index] / (variance + PALETTE_VARIANCE_FLOOR);
        sum.mean += weight * window.mean;
        sum.second += weight * window.second;
        sum.cross += weight * window.cross;
        total += weight;
    }
    palette[cell] =
        total > 0 ? palette_of((Marginals){sum.mean / total, sum.second / total, sum.cross / total}) : 0;
}

/* A range is the least opponent colour, then the greatest negated, so that one comparison serves both. */
INLINED float8 wider(float8 a, float8 b) {
    return a < b ? a : b;
}

kernel void measure_ranges(global const float4 *picture, global float8 *ranges, Level level) {
    int column = get_global_id(0), row = get_global_id(1);
    int left = column * CELL_PX >> level.halvings, top = row * CELL_PX >> level.halvings;
    if (!is_inside(level.picture, left, top))
        return;
    float8 range = FLT_MAX;
    for (int y = top; y < top + cell_span(row, level.picture.height, level.halvings); y++)
        for (int x = left; x < left + cell_span(column, level.picture.width, level.halvings); x++) {
            float4 colour = opponent_of(picture[y * level.picture.width + x]);
            range = wider(range, (float8)(colour, -colour));
        }
    ranges[row * cells_along(level.picture.width, level.halvings) + column] = range;
}

/* With `sign` 1, the union of the ranges in each row of the matrix; with -1, their intersection. */
kernel void merge_ranges(global const int *starts, global const Overlap *overlaps, global const float8 *from,
                         global float8 *to, int rows, float sign) {
    int row = linear_id();
    if (row >= rows)
        return;
    float8 range = 1; /* past any colour */
    for (int i = starts[row]; i < starts[row + 1]; i++)
        range = wider(range, sign * from[overlaps[i].index]);
    to[row] = sign * range;
}
