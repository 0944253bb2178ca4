/* Between RGB pictures and padded opponent colours, stored as two complex numbers: (luminance, 0) and
 * (red-blue, magenta-green). The padding fades from each far edge to the near one, so that the periodic
 * continuation that the FFT sees has no seam. */

/* How much of the first pixel there is at a position in the padding; the rest is the last pixel. */
INLINE float first_share(int position, int size, int padded_size) {
    float t = (position - size + 0.5f) / (padded_size - size);
    return t * t * (3 - 2 * t);
}

INLINE float4 padded_row(global const float4 *row, int x, Level level) {
    int width = level.picture.width;
    if (x < width)
        return row[x];
    return row[width - 1] + (row[0] - row[width - 1]) * first_share(x, width, level.padded.width);
}

kernel void pad(global const float4 *picture, global float4 *padded, Level level) {
    int x = get_global_id(0), y = get_global_id(1), height = level.picture.height;
    if (!is_inside(level.padded, x, y))
        return;
    float4 rgb = padded_row(picture + (y < height ? y : height - 1) * level.picture.width, x, level);
    if (y >= height)
        rgb += (padded_row(picture, x, level) - rgb) * first_share(y, height, level.padded.height);
    padded[y * level.padded.width + x] = opponent_of(rgb).xwyz;
}

/* How much of the pixel at `source` there is at a position in the padding. */
INLINE float edge_share(int source, int position, int size, int padded_size) {
    float first = first_share(position, size, padded_size);
    return (source == 0 ? first : 0) + (source == size - 1 ? 1 - first : 0);
}

INLINE float4 folded_row(global const float4 *row, int x, Level level) {
    int width = level.picture.width;
    float4 sum = row[x];
    if (x == 0 || x == width - 1)
        for (int i = width; i < level.padded.width; i++)
            sum += row[i] * edge_share(x, i, width, level.padded.width);
    return sum;
}

kernel void pad_backward(global const float4 *padded, global float4 *picture, Level level) {
    int x = get_global_id(0), y = get_global_id(1), height = level.picture.height;
    if (!is_inside(level.picture, x, y))
        return;
    float4 sum = folded_row(padded + y * level.padded.width, x, level);
    if (y == 0 || y == height - 1)
        for (int i = height; i < level.padded.height; i++)
            sum += folded_row(padded + i * level.padded.width, x, level) *
                   edge_share(y, i, height, level.padded.height);
    picture[y * level.picture.width + x] = sum.x * LUMINANCE + sum.z * RED_BLUE + sum.w * MAGENTA_GREEN;
}
