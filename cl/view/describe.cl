/* A texture map holds, for each cell of a window, means that can be averaged further:
 *
 *     s012  colour                      s3    squared colour, over the three channels
 *     s456  fine gradient: xx, yy, xy   s7    its magnitude
 *     s89a  coarse gradient: the same   sb    its magnitude
 *     sc    squared checker pattern     sde   squared coarse gradients of red-blue and magenta-green
 *     sf    corner energy: both gradients, each across its own main direction
 */

static inline float4 means_of_fours(float16 values) {
    float8 pairs = values.even + values.odd;
    return (pairs.even + pairs.odd) / 4;
}

/* Four gradients, each within a square of four values. */
typedef struct {
    float4 across, down, twist;
} Gradients;

static inline Gradients gradients_of(float4 a, float4 b, float4 c, float4 d) {
    float4 falling = (d - a) / 2, rising = (b - c) / 2;
    return (Gradients){falling + rising, falling - rising, (a + d - b - c) / 2};
}

static inline float4 gradient_energies(Gradients g) {
    return g.across * g.across + g.down * g.down;
}

/* Products and magnitude, four of each. */
static inline float16 gradient_moments(Gradients g) {
    return (float16)(g.across * g.across, g.down * g.down, g.across * g.down, sqrt(gradient_energies(g)));
}

/* Between 3x3 blocks of 2x2 pixels, given the sums of pairs of rows. */
INLINED Gradients coarse_gradients(const float8 rows[3]) {
    float4 a = (rows[0].even + rows[0].odd) / 4, b = (rows[1].even + rows[1].odd) / 4,
           c = (rows[2].even + rows[2].odd) / 4;
    return gradients_of((float4)(a.s01, b.s01), (float4)(a.s12, b.s12), (float4)(b.s01, c.s01),
                        (float4)(b.s12, c.s12));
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
    // The cell and a pixel all round it, a row to a vector.
    int8 places =
        WITHIN(TEXTURE_CELL_PX * column + (int8)(-1, 0, 1, 2, 3, 4, 4, 4), (int8)0, (int8)(width - 1)) * step;
    float8 red[6], green[6], blue[6], grey[6];
#pragma unroll
    for (int y = 0; y < 6; y++) {
        global const float4 *line =
            pixels + WITHIN(TEXTURE_CELL_PX * row - 1 + y, 0, height - 1) * width * step;
        float16 first = (float16)(line[places.s0], line[places.s1], line[places.s2], line[places.s3]);
        float8 last = (float8)(line[places.s4], line[places.s5]);
        red[y] = (float8)(first.s048c, last.s0404);
        green[y] = (float8)(first.s159d, last.s1515);
        blue[y] = (float8)(first.s26ae, last.s2626);
        grey[y] = (red[y] + green[y] + blue[y]) * (1 / 3.0f);
    }
    float16 tones = 0, fine_sums = 0;
    float4 checker = 0;
#pragma unroll
    for (int y = 1; y < 5; y++) {
        float8 squares = (red[y] * red[y] + green[y] * green[y] + blue[y] * blue[y]) * (1 / 3.0f);
        tones += (float16)(red[y].s1234, green[y].s1234, blue[y].s1234, squares.s1234);
        Gradients g = gradients_of(grey[y].s1234, grey[y].s2345, grey[y + 1].s1234, grey[y + 1].s2345);
        fine_sums += gradient_moments(g);
        checker += g.twist * g.twist;
    }
    float8 light[3], red_blue[3], magenta_green[3];
#pragma unroll
    for (int i = 0; i < 3; i++) {
        light[i] = grey[2 * i] + grey[2 * i + 1];
        red_blue[i] = (red[2 * i] + red[2 * i + 1] - blue[2 * i] - blue[2 * i + 1]) / 2;
        magenta_green[i] = light[i] - green[2 * i] - green[2 * i + 1];
    }
    float4 fine = means_of_fours(fine_sums) / 4,
           coarse = means_of_fours(gradient_moments(coarse_gradients(light)));
    float4 rest = means_of_fours((float16)(checker / 4, gradient_energies(coarse_gradients(red_blue)),
                                           gradient_energies(coarse_gradients(magenta_green)), (float4)0));
    rest.w = corner_energy(fine) + corner_energy(coarse);
    map[row * columns + column] = (float16)(means_of_fours(tones) / 4, fine, coarse, rest);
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
