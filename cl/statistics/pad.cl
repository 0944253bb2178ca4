/* Between RGB pictures and padded opponent colours, stored as two complex numbers: (luminance, 0) and
 * (red-blue, magenta-green). The padding fades from each far edge to the near one, so that the periodic
 * continuation that the FFT sees has no seam. */

/* How much of the first pixel there is at a position in the padding; the rest is the last pixel. */
INLINED float first_share(int position, int size, int padded_size) {
    float t = (position - size + 0.5f) / (padded_size - size);
    return t * t * (3 - 2 * t);
}

INLINED float4 padded_row(global const float4 *row, int x, Level level) {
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
INLINED float edge_share(int source, int position, int size, int padded_size) {
    float first = first_share(position, size, padded_size);
    return (source == 0 ? first : 0) + (source == size - 1 ? 1 - first : 0);
}

/* A value with what it gave to the padding of its line, whose values are `step` apart. */
INLINED float4 with_padding(global const float4 *line, int step, int at, int size, int padded_size) {
    float4 sum = line[at * step];
    if (at == 0 || at == size - 1)
        for (int i = size; i < padded_size; i++)
            sum += line[i * step] * edge_share(at, i, size, padded_size);
    return sum;
}

/* The first half of the adjoint, in place, which spares a corner from gathering a whole square by itself. One
 * work-item a padded row. */
kernel void pad_rows_backward(global float4 *padded, Level level) {
    int y = linear_id(), width = level.picture.width;
    if (y >= level.padded.height)
        return;
    global float4 *row = padded + y * level.padded.width;
    for (int x = 0; x < width; x += GREATER(width - 1, 1))
        row[x] = with_padding(row, 1, x, width, level.padded.width);
}

kernel void pad_backward(global const float4 *padded, global float4 *picture, Level level) {
    int x = get_global_id(0), y = get_global_id(1);
    if (!is_inside(level.picture, x, y))
        return;
    float4 sum = with_padding(padded + x, level.padded.width, y, level.picture.height, level.padded.height);
    picture[y * level.picture.width + x] = sum.x * LUMINANCE + sum.z * RED_BLUE + sum.w * MAGENTA_GREEN;
}
