/* A texture map holds, for each cell of a window, means that can be averaged further:
 *
 *     s012  colour                      s3    squared colour, over the three channels
 *     s456  fine gradient: xx, yy, xy   s7    its magnitude
 *     s89a  coarse gradient: the same   sb    its magnitude
 *     sc    squared checker pattern     sde   squared coarse gradients of red-blue and magenta-green
 *     sf    corner energy: both gradients, each across its own main direction
 */

/* Mean products and magnitude of the four gradients between two rows of five values. */
static inline float4 gradient_moments(float4 across, float4 down) {
    return (float4)(sum4(across * across), sum4(down * down), sum4(across * down),
                    sum4(sqrt(across * across + down * down))) /
           4;
}

/* The four gradients within 3x3 values. */
static inline float4 coarse_moments(const float v[9]) {
    float4 a = (float4)(v[0], v[1], v[3], v[4]), b = (float4)(v[1], v[2], v[4], v[5]);
    float4 c = (float4)(v[3], v[4], v[6], v[7]), d = (float4)(v[4], v[5], v[7], v[8]);
    return gradient_moments((b - a + d - c) / 2, (c - a + d - b) / 2);
}

static inline float corner_energy(float4 moments) {
    float imbalance = moments.x - moments.y;
    return (moments.x + moments.y - sqrt(imbalance * imbalance + 4 * moments.z * moments.z)) / 2;
}

/* Pixels are `step` values apart, so that the colours of another map's cells can serve as pixels. */
kernel void texture_describe(global const float4 *pixels, int width, int height, int step,
                             global float16 *map, TextureLayout layout) {
    int column = get_global_id(0), row = get_global_id(1), columns = layout.columns[0];
    if (column >= columns || row >= layout.rows[0])
        return;
    float light[6][6];
    float4 blocks[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0}, colour = 0, squares = 0;
#pragma unroll
    for (int y = 0; y < 6; y++)
#pragma unroll
        for (int x = 0; x < 6; x++) {
            float4 pixel = pixels[(WITHIN(TEXTURE_CELL_PX * row - 1 + y, 0, height - 1) * width +
                                   WITHIN(TEXTURE_CELL_PX * column - 1 + x, 0, width - 1)) *
                                  step];
            light[y][x] = sum3(pixel) * (1 / 3.0f);
            blocks[y / 2 * 3 + x / 2] += pixel / 4;
            if (x >= 1 && x <= 4 && y >= 1 && y <= 4) {
                colour += pixel / 16;
                squares += pixel * pixel / 16;
            }
        }
    float4 fine = 0;
    float checker = 0;
#pragma unroll
    for (int y = 1; y < 5; y++) {
        float4 a = vload4(0, &light[y][1]), b = vload4(0, &light[y][2]);
        float4 c = vload4(0, &light[y + 1][1]), d = vload4(0, &light[y + 1][2]), twist = (a - b - c + d) / 2;
        fine += gradient_moments((b - a + d - c) / 2, (c - a + d - b) / 2) / 4;
        checker += sum4(twist * twist) / 16;
    }
    float grey[9], red_blue[9], magenta_green[9];
#pragma unroll
    for (int i = 0; i < 9; i++) {
        grey[i] = sum3(blocks[i]) * (1 / 3.0f);
        red_blue[i] = (blocks[i].x - blocks[i].z) / 2;
        magenta_green[i] = grey[i] - blocks[i].y;
    }
    float4 warm = coarse_moments(red_blue), green = coarse_moments(magenta_green);
    float4 coarse = coarse_moments(grey);
    float corner = corner_energy(fine) + corner_energy(coarse);
    map[row * columns + column] = (float16)(colour.xyz, sum3(squares) * (1 / 3.0f), fine, coarse, checker,
                                            warm.x + warm.y, green.x + green.y, corner);
}

constant float HALVING_TAPS[4] = {0.125f, 0.375f, 0.375f, 0.125f};

kernel void texture_halve(global float16 *map, TextureLayout layout, int level) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= layout.columns[level] || y >= layout.rows[level])
        return;
    global const float16 *finer = map + layout.start[level - 1];
    int columns = layout.columns[level - 1], rows = layout.rows[level - 1];
    float16 sum = 0;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            sum += HALVING_TAPS[row] * HALVING_TAPS[column] *
                   finer[WITHIN(2 * y - 1 + row, 0, rows - 1) * columns +
                         WITHIN(2 * x - 1 + column, 0, columns - 1)];
    map[layout.start[level] + y * layout.columns[level] + x] = sum;
}

static inline float16 texture_at_level(global const float16 *map, const TextureLayout *layout, int level,
                                       float x, float y) {
    float cells_per_px = 1.0f / (TEXTURE_CELL_PX << level);
    return bilinear16(map + layout->start[level], layout->columns[level], layout->rows[level],
                      x * cells_per_px, y * cells_per_px);
}

/* The texture around (x, y), pooled over about `sigma` pixels. */
static inline float16 texture_around(global const float16 *map, const TextureLayout *layout, float x, float y,
                                     float sigma) {
    int level = 0;
    for (sigma /= TEXTURE_FINEST_SIGMA_PX; sigma > 2 && level < TEXTURE_LEVELS - 2; sigma /= 2)
        level++;
    float16 finer = texture_at_level(map, layout, level, x, y);
    return finer + (texture_at_level(map, layout, level + 1, x, y) - finer) * ramp(sigma, 1, 2);
}

static inline float texture_variance(float16 texture) {
    float variance = texture.s3 - sum3(texture.s0123 * texture.s0123) * (1 / 3.0f);
    return GREATER(variance, 0.0f);
}
