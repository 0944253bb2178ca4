/* Convolution as a matrix product whose left operand is read straight from the input. */

/* A work-item for each pair of channels, whose taps dimension 2 may share out. `packed` starts as zeros. */
kernel void conv_pack(ConvFilter filter, int block, const global float *parameters, global float *packed) {
    int out = get_global_id(0), in = get_global_id(1);
    if (out >= filter.out_channels || in >= filter.in_channels)
        return;
    packed += conv_packed_index(&filter, block, 0, out);
    for (int tap = get_global_id(2); tap < filter.taps_x * filter.taps_y; tap += get_global_size(2))
        packed[(tap * filter.in_channels + in) * block] =
            parameters[conv_parameter_index(&filter, tap, in, out)];
    if (in == 0 && get_global_id(2) == 0 && filter.bias != CONV_NO_BIAS)
        packed[conv_depth(&filter) * block] = parameters[filter.bias + out];
}

#if GPU_SHAPE

enum {
    CONV_LOADS = CONV_TILE_LONG * CONV_TILE_DEPTH / CONV_GROUP,
    CONV_LOAD_STEP = CONV_TILE_LONG / CONV_LOADS
};

static inline void conv_load_weights(const ConvFilter *filter, const global float *packed, int first_row,
                                     int first_out, local ConvTiles *tiles) {
    for (int i = get_local_id(0); i < CONV_TILE_DEPTH * CONV_TILE_CHANNELS; i += CONV_GROUP) {
        int k = i / CONV_TILE_CHANNELS, c = i % CONV_TILE_CHANNELS;
        bool inside = first_row + k < conv_depth(filter) && first_out + c < filter->out_channels;
        tiles->channels[k][c] =
            inside ? packed[conv_packed_index(filter, CHANNEL_BLOCK, first_row + k, first_out + c)] : 0;
    }
}

/* A work-group for each tile of results (0) and of output channels (1). */
kernel __attribute__((reqd_work_group_size(CONV_GROUP, 1, 1))) void
conv_direct(ConvPass pass, const global float *input, const global float *packed,
            const global float *parameters, const global float *addend, global float *output) {
    local ConvTiles tiles;
    int first_result = get_group_id(0) * CONV_TILE_LONG, first_out = get_group_id(1) * CONV_TILE_CHANNELS;
    int load_row = get_local_id(0) % CONV_TILE_DEPTH, load_result = get_local_id(0) / CONV_TILE_DEPTH;
    int depth = conv_depth(&pass.filter);
    int2 places[CONV_LOADS];
#pragma unroll
    for (int i = 0; i < CONV_LOADS; i++)
        places[i] = conv_result_place(&pass, first_result + load_result + i * CONV_LOAD_STEP);

    float sums[CONV_ITEM_SIDE][CONV_ITEM_SIDE] = {{0}};
    for (int row = 0; row < depth; row += CONV_TILE_DEPTH) {
        int3 tap = conv_row_tap(&pass.filter, row + load_row);
#pragma unroll
        for (int i = 0; i < CONV_LOADS; i++)
            tiles.patches[load_row][load_result + i * CONV_LOAD_STEP] =
                conv_patch_value(&pass, input, places[i], tap);
        conv_load_weights(&pass.filter, packed, row, first_out, &tiles);
        conv_multiply_tiles(&tiles, sums);
    }

    int2 corner = conv_item_corner();
#pragma unroll
    for (int i = 0; i < CONV_ITEM_SIDE; i++) {
        int2 place = conv_result_place(&pass, first_result + corner.y + i);
#pragma unroll
        for (int j = 0; j < CONV_ITEM_SIDE; j++) {
            int out = first_out + corner.x + j;
            if (place.y < pass.rows && out < pass.filter.out_channels)
                conv_finish(&pass,
                            sums[i][j] + packed[conv_packed_index(&pass.filter, CHANNEL_BLOCK, depth, out)],
                            place.x, place.y, out, parameters, addend, output);
        }
    }
}

#else

enum { CONV_SUMS = CONV_SUMS_FOR(NATIVE_LANES) };

/* Zeros, so that no result hangs on what the buffer held before. */
static void conv_skip(const ConvPass *pass, int2 corner, int2 size, global float *output) {
    int channels = pass->filter.out_channels;
    for (int y = corner.y; y < LESSER(corner.y + size.y, pass->rows); y++)
        for (int x = corner.x; x < LESSER(corner.x + size.x, pass->columns); x++)
            for (int c = 0; c < channels; c += CHANNEL_BLOCK)
                store_channels(0, output + conv_out_pixel(pass, x, y) * channels + c, channels - c);
}

/* The epilogue for `count` results along a row from (x, y), where `count` is a constant. The usual case is
 * tested once for all of them. */
INLINED void conv_finish_row(const ConvPass *pass, const float16 *sums, int count, int x, int y, int out,
                             const global float *parameters, const global float *addend,
                             global float *output) {
    long channels = pass->filter.out_channels;
    if (x + count > pass->columns || out + CHANNEL_BLOCK > channels || pass->mask.used ||
        pass->activation == ACTIVATION_TANH) {
        float16 spilled[CONV_SUMS];
#pragma unroll
        for (int i = 0; i < count; i++)
            spilled[i] = sums[i];
#pragma nounroll
        for (int i = 0; i < count && x + i < pass->columns; i++)
            conv_finish(pass, spilled[i], x + i, y, out, parameters, addend, output);
        return;
    }
    long index = conv_out_pixel(pass, x, y) * channels + out;
    float slope = pass->activation == ACTIVATION_LEAKY ? LEAKY_SLOPE : 1;
#pragma unroll
    for (int i = 0; i < count; i++, index += pass->out_step * channels) {
        float16 sum = addend ? sums[i] + load_channels(addend + index, CHANNEL_BLOCK) : sums[i];
        store_channels(GREATER(sum, sum * slope), output + index, CHANNEL_BLOCK);
    }
}

/* CONV_SUMS results along a row from (x, y), for one block of output channels. */
INLINED void conv_sum_tile(const ConvPass *pass, const global float *input, const global float16 *weights,
                           const global float *zeros, int x, int y, float16 *results) {
    int channels = pass->filter.in_channels, taps_x = pass->filter.taps_x;
    int left = pass->left + x * pass->stride, top = pass->top + y * pass->stride;
    // Away from the sides, a row of taps is one run of memory.
    bool interior = left >= 0 && left + (CONV_SUMS - 1) * pass->stride + taps_x <= pass->in_width;
    int run_taps = interior ? taps_x : 1;
    float16 sums[CONV_SUMS];
#pragma unroll
    for (int i = 0; i < CONV_SUMS; i++)
        sums[i] = weights[conv_depth(&pass->filter)];
    for (int tap_y = top < 0 ? -top : 0; tap_y < pass->filter.taps_y && top + tap_y < pass->in_height;
         tap_y++) {
        const global float *row = input + (top + tap_y) * pass->in_width * channels;
        for (int tap_x = 0; tap_x < taps_x; tap_x += run_taps) {
            const global float *runs[CONV_SUMS];
#pragma unroll
            for (int i = 0; i < CONV_SUMS; i++) {
                int column = left + i * pass->stride + tap_x;
                runs[i] = (uint)column < (uint)pass->in_width ? row + column * channels : zeros;
            }
            const global float16 *run_weights = weights + (tap_y * taps_x + tap_x) * channels;
#pragma unroll 2
            for (long k = 0; k < run_taps * channels; k++)
#pragma unroll
                for (int i = 0; i < CONV_SUMS; i++)
                    sums[i] += runs[i][k] * run_weights[k];
        }
    }
#pragma unroll
    for (int i = 0; i < CONV_SUMS; i++)
        results[i] = sums[i];
}

/* A work-item for each strip (0) of each row (1). A pixel's worth of zeros follows the packed filter. */
kernel void conv_direct(ConvPass pass, const global float *input, const global float *packed,
                        const global float *parameters, const global float *addend, global float *output) {
    int start = get_global_id(0) * CONV_STRIP, y = get_global_id(1);
    int end = start + CONV_STRIP < pass.columns ? start + CONV_STRIP : pass.columns;
    if (!conv_wants(&pass, (int2)(start, y), (int2)(end - start, 1))) {
        conv_skip(&pass, (int2)(start, y), (int2)(CONV_STRIP, 1), output);
        return;
    }
    const global float *zeros = packed + conv_packed_count(&pass.filter, CHANNEL_BLOCK);
    for (int out = 0; out < pass.filter.out_channels; out += CHANNEL_BLOCK) {
        const global float *weights = packed + conv_packed_index(&pass.filter, CHANNEL_BLOCK, 0, out);
        for (int x = start; x < end; x += CONV_SUMS) {
            float16 sums[CONV_SUMS];
            conv_sum_tile(&pass, input, (const global float16 *)weights, zeros, x, y, sums);
            conv_finish_row(&pass, sums, CONV_SUMS, x, y, out, parameters, addend, output);
        }
    }
}

#endif
