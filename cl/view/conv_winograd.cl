/* Winograd's F(4x4, 3x3) for CPUs, as Lavin and Gray apply it to networks: 36 products for a tile of 16
 * results, instead of 144. A work-item keeps its tiles' transforms in cache, and never in a tensor. */
#if !GPU_SHAPE

enum { WINOGRAD_POINTS = WINOGRAD_SPAN * WINOGRAD_SPAN };

/* G, for the points 0, 1, -1, 2, -2 and infinity. */
static inline void winograd_filter_line(float a, float b, float c, float *to, int step) {
    to[0] = a / 4;
    to[step] = -(a + b + c) / 6;
    to[2 * step] = -(a - b + c) / 6;
    to[3 * step] = (a + 2 * b + 4 * c) / 24;
    to[4 * step] = (a - 2 * b + 4 * c) / 24;
    to[5 * step] = c;
}

/* B transposed. */
INLINED void winograd_input_line(const float16 *d, float16 *to, int step) {
    float16 even = d[4] - 4 * d[2], odd = d[3] - 4 * d[1];
    to[step] = even + odd;
    to[2 * step] = even - odd;
    even = d[4] - d[2], odd = d[3] - d[1];
    to[3 * step] = even + 2 * odd;
    to[4 * step] = even - 2 * odd;
    to[0] = even + 4 * (d[0] - d[2]);
    to[5 * step] = (d[5] - d[3]) - 4 * odd;
}

/* A transposed. */
INLINED void winograd_output_line(const float16 *m, int step, float16 *to, int to_step) {
    float16 sum_1 = m[step] + m[2 * step], difference_1 = m[step] - m[2 * step];
    float16 sum_2 = m[3 * step] + m[4 * step], difference_2 = m[3 * step] - m[4 * step];
    to[0] = m[0] + sum_1 + sum_2;
    to[to_step] = difference_1 + 2 * difference_2;
    to[2 * to_step] = sum_1 + 4 * sum_2;
    to[3 * to_step] = difference_1 + 8 * difference_2 + m[5 * step];
}

/* As conv_pack, with the transform as the taps. */
kernel void winograd_pack(ConvFilter filter, const global float *parameters, global float *packed) {
    int out = get_global_id(0), in = get_global_id(1);
    if (out >= filter.out_channels || in >= filter.in_channels)
        return;
    float rows[WINOGRAD_TAPS][WINOGRAD_SPAN], points[WINOGRAD_POINTS];
    for (int y = 0; y < WINOGRAD_TAPS; y++) {
        const global float *row = parameters + conv_parameter_index(&filter, y * WINOGRAD_TAPS, in, out);
        winograd_filter_line(row[0], row[filter.step_x], row[2 * filter.step_x], rows[y], 1);
    }
    for (int x = 0; x < WINOGRAD_SPAN; x++)
        winograd_filter_line(rows[0][x], rows[1][x], rows[2][x], points + x, WINOGRAD_SPAN);
    ConvFilter layout = winograd_layout(filter);
    packed += conv_packed_index(&layout, CHANNEL_BLOCK, 0, out);
    for (int point = 0; point < WINOGRAD_POINTS; point++)
        packed[(point * filter.in_channels + in) * CHANNEL_BLOCK] = points[point];
    if (in == 0 && filter.bias != CONV_NO_BIAS)
        packed[conv_depth(&layout) * CHANNEL_BLOCK] = parameters[filter.bias + out];
}

/* One block of channels of a work-item's tiles. */
typedef float16 WinogradBlock[WINOGRAD_POINTS][CONV_SUMS];

/* `input` points at a block of channels, and `to` at the tile's first point in a WinogradBlock. */
INLINED void winograd_transform_input(const ConvPass *pass, const global float *input, int2 corner,
                                      float16 *to) {
    int left = pass->left + corner.x, top = pass->top + corner.y;
    long channels = pass->filter.in_channels;
    bool interior = left >= 0 && left + WINOGRAD_SPAN <= pass->in_width && top >= 0 &&
                    top + WINOGRAD_SPAN <= pass->in_height;
    float16 columns[WINOGRAD_SPAN][WINOGRAD_SPAN];
#pragma nounroll
    for (int y = 0; y < WINOGRAD_SPAN; y++) {
        long first = ((top + y) * pass->in_width + left) * channels;
        float16 line[WINOGRAD_SPAN];
        if (interior) {
#pragma unroll
            for (int x = 0; x < WINOGRAD_SPAN; x++)
                line[x] = load_channels(input + first + x * channels, CHANNEL_BLOCK);
        } else {
#pragma unroll
            for (int x = 0; x < WINOGRAD_SPAN; x++) {
                bool inside =
                    (uint)(top + y) < (uint)pass->in_height && (uint)(left + x) < (uint)pass->in_width;
                line[x] = inside ? load_channels(input + first + x * channels, CHANNEL_BLOCK) : 0;
            }
        }
        winograd_input_line(line, &columns[0][y], WINOGRAD_SPAN);
    }
#pragma nounroll
    for (int x = 0; x < WINOGRAD_SPAN; x++)
        winograd_input_line(columns[x], to + x * CONV_SUMS, WINOGRAD_SPAN * CONV_SUMS);
}

/* The rows of a tensor under a work-item's tiles. They are fetched a piece at each point, behind the
 * products. */
typedef struct {
    const global float *tensor;
    int first, pitch, rows;
    int piece; /* in floats */
} WinogradFetch;

INLINED void winograd_fetch(WinogradFetch fetch, int point) {
    int row = point / WINOGRAD_SPAN, piece = point % WINOGRAD_SPAN;
    if (row < fetch.rows)
        fetch_early(fetch.tensor, fetch.first + row * fetch.pitch + piece * fetch.piece, fetch.piece);
}

INLINED void winograd_multiply(const WinogradBlock *inputs, int blocks, const global float16 *weights,
                               WinogradBlock products, WinogradFetch input, WinogradFetch output) {
#pragma nounroll
    for (int point = 0; point < WINOGRAD_POINTS; point++) {
        winograd_fetch(input, point);
        winograd_fetch(output, point);
        float16 sums[CONV_SUMS];
#pragma unroll
        for (int i = 0; i < CONV_SUMS; i++)
            sums[i] = 0;
#pragma nounroll
        for (int block = 0; block < blocks; block++, weights += CHANNEL_BLOCK) {
            const float *values = (const float *)inputs[block][point];
#pragma unroll 4
            for (int c = 0; c < CHANNEL_BLOCK; c++)
#pragma unroll
                for (int i = 0; i < CONV_SUMS; i++)
                    sums[i] += values[i * CHANNEL_BLOCK + c] * weights[c];
        }
#pragma unroll
        for (int i = 0; i < CONV_SUMS; i++)
            products[point][i] = sums[i];
    }
}

/* `products` points at the tile's first point in a WinogradBlock. */
INLINED void winograd_finish(const ConvPass *pass, const float16 *products, float16 bias, int2 corner,
                             int out, const global float *parameters, const global float *addend,
                             global float *output) {
    float16 rows[WINOGRAD_SIDE][WINOGRAD_SPAN];
#pragma nounroll
    for (int x = 0; x < WINOGRAD_SPAN; x++)
        winograd_output_line(products + x * CONV_SUMS, WINOGRAD_SPAN * CONV_SUMS, &rows[0][x], WINOGRAD_SPAN);
#pragma nounroll
    for (int y = 0; y < WINOGRAD_SIDE && corner.y + y < pass->rows; y++) {
        float16 sums[WINOGRAD_SIDE];
        rows[y][1] += bias; // the only point that every result takes whole
        winograd_output_line(rows[y], 1, sums, 1);
        conv_finish_row(pass, sums, WINOGRAD_SIDE, corner.x, corner.y + y, out, parameters, addend, output);
    }
}

/* A work-item for each CONV_SUMS tiles, which are numbered row by row. */
kernel void conv_winograd(ConvPass pass, const global float *restrict input,
                          const global float *restrict packed, const global float *parameters,
                          const global float *addend, global float *output) {
    int tiles_across = (pass.columns + WINOGRAD_SIDE - 1) / WINOGRAD_SIDE;
    int blocks = pass.filter.in_channels / CHANNEL_BLOCK;
    int2 corners[CONV_SUMS];
    bool is_wanted = false;
    WinogradBlock inputs[WINOGRAD_MAX_CHANNELS / CHANNEL_BLOCK], products;
#pragma nounroll
    for (int i = 0; i < CONV_SUMS; i++) {
        int tile = linear_id() * CONV_SUMS + i;
        corners[i] = (int2)(tile % tiles_across, tile / tiles_across) * (int)WINOGRAD_SIDE;
        is_wanted |= conv_wants(&pass, corners[i], (int)WINOGRAD_SIDE);
    }
    if (!is_wanted) {
        for (int i = 0; i < CONV_SUMS; i++)
            conv_skip(&pass, corners[i], (int)WINOGRAD_SIDE, output);
        return;
    }
#pragma nounroll
    for (int i = 0; i < CONV_SUMS; i++)
        for (int block = 0; block < blocks; block++)
            winograd_transform_input(&pass, input + block * CHANNEL_BLOCK, corners[i], &inputs[block][0][i]);
    ConvFilter layout = winograd_layout(pass.filter);
    int in_channels = pass.filter.in_channels, out_channels = pass.filter.out_channels;
    int width = CONV_SUMS * WINOGRAD_SIDE, piece = width / WINOGRAD_SPAN;
    int2 next = corners[0] + (int2)(pass.left + width + WINOGRAD_TAPS - 1, pass.top);
    WinogradFetch next_input = {input, (next.y * pass.in_width + next.x) * in_channels,
                                pass.in_width * in_channels, 0, piece * in_channels};
    WinogradFetch own_output = {output, conv_out_pixel(&pass, corners[0].x, corners[0].y) * out_channels,
                                pass.out_pitch * out_channels, 0, piece * out_channels};
    for (int out = 0; out < out_channels; out += CHANNEL_BLOCK) {
        own_output.rows = out == 0 ? WINOGRAD_SIDE : 0;
        next_input.rows = out + CHANNEL_BLOCK >= out_channels ? WINOGRAD_SPAN : 0;
        const global float16 *weights =
            (const global float16 *)(packed + conv_packed_index(&layout, CHANNEL_BLOCK, 0, out));
        winograd_multiply(inputs, blocks, weights, products, next_input, own_output);
#pragma nounroll
        for (int i = 0; i < CONV_SUMS; i++)
            winograd_finish(&pass, &products[0][i], weights[conv_depth(&layout)], corners[i], out, parameters,
                            addend, output);
    }
}

#endif
