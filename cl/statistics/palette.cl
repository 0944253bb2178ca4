/* What the target's windows say of the colours in a cell. Windows of low variance count most, since they say
 * most: a cell in a flat window has that window's colour, whatever the others hold. */

#define PALETTE_VARIANCE_FLOOR 1e-7f /* squared intensity, far below one level's */

INLINE float4 rgb_of(float luminance, float red_blue, float magenta_green) {
    return 3 * (luminance * LUMINANCE + red_blue * RED_BLUE + magenta_green * MAGENTA_GREEN);
}

INLINE float floored_root(float variance) {
    return sqrt(variance > 0 ? variance : 0);
}

/* The columns of the covariance's Cholesky factor, after the mean. */
INLINE float16 palette_of(Marginals m) {
    float luminance = floored_root(m.second.y);
    float2 tint = m.cross.zy * (luminance / (m.second.y + PALETTE_VARIANCE_FLOOR));
    float rest = m.second.z - squared(tint.x), red_blue = floored_root(rest);
    float hue = (m.cross.w - tint.x * tint.y) * red_blue / (squared(red_blue) + PALETTE_VARIANCE_FLOOR);
    return (float16)(rgb_of(m.mean.y, m.mean.z, m.mean.w) + (float4)(0.5f, 0.5f, 0.5f, 1),
                     rgb_of(luminance, tint.x, tint.y), rgb_of(0, red_blue, hue),
                     rgb_of(0, 0, floored_root(m.second.w - squared(tint.y) - squared(hue))));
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
