/* The gradients of a convolution's epilogue and parameters. That of its input is a convolution itself. */

/* `sum_gradient` may be `output_gradient` itself, and `addend_gradient` may be null. */
kernel void conv_epilogue_gradient(const global float *output_gradient, const global float *output,
                                   global float *sum_gradient, global float *addend_gradient, int accumulate,
                                   int activation, int width, int height, int channels) {
    int x = pixel_column(), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK) {
        int index = (y * width + x) * channels + c, remaining = channels - c;
        Channels gradient = load_channels(output_gradient + index, remaining);
        Channels value = load_channels(output + index, remaining);
        if (activation == ACTIVATION_LEAKY)
            gradient = value > 0 ? gradient : gradient * LEAKY_SLOPE;
        else if (activation == ACTIVATION_TANH)
            gradient *= 1 - value * value;
        store_channels(gradient, sum_gradient + index, remaining);
        if (addend_gradient)
            update_channels(gradient, addend_gradient + index, remaining, accumulate);
    }
}

static inline float sum_slices(const global float *first, int slices, int slice_size) {
    float sum = 0;
    for (int slice = 0; slice < slices; slice++)
        sum += first[slice * slice_size];
    return sum;
}

/* The inverse of view/conv_pack, which adds every slice to the flat gradients. */
kernel void conv_unpack_gradient(ConvFilter filter, int block, int slices, const global float *packed,
                                 global float *gradients) {
    int out = get_global_id(0), in = get_global_id(1);
    if (out >= filter.out_channels || in >= filter.in_channels)
        return;
    int size = conv_packed_count(&filter, block);
    packed += conv_packed_index(&filter, block, 0, out);
    for (int tap = get_global_id(2); tap < filter.taps_x * filter.taps_y; tap += get_global_size(2))
        gradients[conv_parameter_index(&filter, tap, in, out)] +=
            sum_slices(packed + (tap * filter.in_channels + in) * block, slices, size);
    if (in == 0 && get_global_id(2) == 0 && filter.bias != CONV_NO_BIAS)
        gradients[filter.bias + out] += sum_slices(packed + conv_depth(&filter) * block, slices, size);
}

/* Dimension 2 of a launch cuts the rows of results into slices. These are this one's first and end. */
static inline int2 slice_rows(const ConvPass *pass) {
    int slice = get_global_id(2), slices = get_global_size(2);
    return (int2)(pass->rows * slice / slices, pass->rows * (slice + 1) / slices);
}

#if GPU_SHAPE

/* A work-group for each tile of the packed filter's rows (0) and output channels (1). */
kernel __attribute__((reqd_work_group_size(CONV_GROUP, 1, 1))) void
conv_filter_gradient(ConvPass pass, const global float *input, const global float *sum_gradient,
                     global float *packed) {
    local ConvTiles tiles;
    int item = get_local_id(0), channels = pass.filter.out_channels;
    int first_row = get_group_id(0) * CONV_TILE_LONG, first_out = get_group_id(1) * CONV_TILE_CHANNELS;
    int2 results = slice_rows(&pass) * pass.columns;
    int3 tap = conv_row_tap(&pass.filter, first_row + item % CONV_TILE_LONG);

    float sums[CONV_ITEM_SIDE][CONV_ITEM_SIDE] = {{0}};
    for (int first = results.x; first < results.y; first += CONV_TILE_DEPTH) {
        for (int k = item / CONV_TILE_LONG; k < CONV_TILE_DEPTH; k += CONV_GROUP / CONV_TILE_LONG)
            tiles.patches[k][item % CONV_TILE_LONG] =
                first + k < results.y
                    ? conv_patch_value(&pass, input, conv_result_place(&pass, first + k), tap)
                    : 0;
        for (int i = item; i < CONV_TILE_DEPTH * CONV_TILE_CHANNELS; i += CONV_GROUP) {
            int k = i / CONV_TILE_CHANNELS, c = i % CONV_TILE_CHANNELS;
            bool inside = first + k < results.y && first_out + c < channels;
            tiles.channels[k][c] = inside ? sum_gradient[(first + k) * channels + first_out + c] : 0;
        }
        conv_multiply_tiles(&tiles, sums);
    }

    int2 corner = conv_item_corner() + (int2)(first_out, first_row);
    packed += get_global_id(2) * conv_packed_count(&pass.filter, CHANNEL_BLOCK);
#pragma unroll
    for (int i = 0; i < CONV_ITEM_SIDE; i++)
#pragma unroll
        for (int j = 0; j < CONV_ITEM_SIDE; j++)
            if (corner.y + i <= conv_depth(&pass.filter) && corner.x + j < channels)
                packed[conv_packed_index(&pass.filter, CHANNEL_BLOCK, corner.y + i, corner.x + j)] =
                    sums[i][j];
}

#else

/* Input channels summed at once: enough to fill the multipliers, and a divisor of the usual counts. */
enum { GRADIENT_SUMS = NATIVE_LANES >= 16 ? 8 : 4 };

/* Adds `count` pixels of `width` neighbouring input channels to as many rows of the packed filter. */
INLINED void add_products(const global float *input, long input_step, const global float *gradient,
                          long gradient_step, int remaining, int count, int width, global float16 *rows) {
    float16 sums[GRADIENT_SUMS];
#pragma unroll
    for (int i = 0; i < width; i++)
        sums[i] = rows[i];
    for (int n = 0; n < count; n++, input += input_step, gradient += gradient_step) {
        float16 factor = load_channels(gradient, remaining);
#pragma unroll
        for (int i = 0; i < width; i++)
            sums[i] += input[i] * factor;
    }
#pragma unroll
    for (int i = 0; i < width; i++)
        rows[i] = sums[i];
}

static inline void sum_tap_gradient(const ConvPass *pass, const global float *input,
                                    const global float *gradient, int remaining, int tap,
                                    global float16 *rows) {
    int channels = pass->filter.in_channels, out_channels = pass->filter.out_channels, stride = pass->stride;
    int left = pass->left + tap % pass->filter.taps_x, top = pass->top + tap / pass->filter.taps_x;
    int start = left < 0 ? (stride - 1 - left) / stride : 0;
    int count = min(pass->columns, (pass->in_width - left + stride - 1) / stride) - start;
    for (int c = 0; c < channels; c++)
        rows[c] = 0;
    int2 slice = slice_rows(pass);
    for (int y = slice.x; y < slice.y; y++) {
        int in_y = top + y * stride;
        if (in_y < 0 || in_y >= pass->in_height)
            continue;
        const global float *values = input + (in_y * pass->in_width + left + start * stride) * channels;
        const global float *factors = gradient + (y * pass->columns + start) * out_channels;
        int c = 0;
        for (; remaining >= CHANNEL_BLOCK && c + GRADIENT_SUMS <= channels; c += GRADIENT_SUMS)
            add_products(values + c, stride * channels, factors, out_channels, CHANNEL_BLOCK, count,
                         GRADIENT_SUMS, rows + c);
        for (; c < channels; c++)
            add_products(values + c, stride * channels, factors, out_channels, remaining, count, 1, rows + c);
    }
}

static inline float16 sum_bias_gradient(const ConvPass *pass, const global float *gradient, int remaining) {
    int2 results = slice_rows(pass) * pass->columns;
    float16 sum = 0;
    for (int i = results.x; i < results.y; i++)
        sum += load_channels(gradient + i * pass->filter.out_channels, remaining);
    return sum;
}

/* A work-item for each tap and then the bias (0), and each block of output channels (1). */
kernel void conv_filter_gradient(ConvPass pass, const global float *input, const global float *sum_gradient,
                                 global float *packed) {
    int tap = get_global_id(0), out = get_global_id(1) * CHANNEL_BLOCK;
    int remaining = pass.filter.out_channels - out;
    packed += get_global_id(2) * conv_packed_count(&pass.filter, CHANNEL_BLOCK);
    global float16 *rows = (global float16 *)(packed + conv_packed_index(&pass.filter, CHANNEL_BLOCK,
                                                                         tap * pass.filter.in_channels, out));
    if (tap < pass.filter.taps_x * pass.filter.taps_y)
        sum_tap_gradient(&pass, input, sum_gradient + out, remaining, tap, rows);
    else
        *rows = sum_bias_gradient(&pass, sum_gradient + out, remaining);
}

#endif
