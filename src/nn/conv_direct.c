/* The built-in back end's general algorithm: an implicit matrix product. */
#include "base/numbers.h"
#include "nn/conv_algorithm.h"

/* The filter's gradient is cut into slices of rows until there are this many work-groups. */
enum { CPU_GRADIENT_GROUPS = 32, GPU_GRADIENT_GROUPS = 256 };

static Grid grid_weights(const Device *device, const ConvFilter *filter) {
    Grid grid = grid_2d(filter->out_channels, filter->in_channels);
    grid.global[2] = (size_t)team_size(device, max_int(1, filter->taps_x * filter->taps_y));
    return grid;
}

void conv_pack_matrix(ConvWorkspace *workspace, ConvFilter filter, int block, int count, Buffer *packed) {
    Device *device = workspace->device;
    buffer_zero(device, packed, (size_t)count * sizeof(float));
    LAUNCH(device, "view/conv_pack", grid_weights(device, &filter), STRUCT(filter), INT(block),
           MEMORY(workspace->parameters), MEMORY(packed));
}

void conv_unpack_gradient(Device *device, ConvFilter filter, int block, int slices, const Buffer *packed,
                          Buffer *gradients) {
    LAUNCH(device, "learn/conv_unpack_gradient", grid_weights(device, &filter), STRUCT(filter), INT(block),
           INT(slices), MEMORY(packed), MEMORY(gradients));
}

static void pack(ConvWorkspace *workspace, ConvFilter filter, Buffer *packed) {
    // Taps outside the input read the pixel of zeros at the end.
    conv_pack_matrix(workspace, filter, CHANNEL_BLOCK,
                     conv_packed_count(&filter, CHANNEL_BLOCK) + filter.in_channels, packed);
}

static Grid grid_tiles(int long_side, int channels) {
    return grid_groups(divide_up(long_side, CONV_TILE_LONG), divide_up(channels, CONV_TILE_CHANNELS), 1,
                       CONV_GROUP, 1);
}

static void run(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands) {
    Device *device = workspace->device;
    device->work.executed += conv_multiply_adds(&pass);
    Grid grid = device->gpu_shape ? grid_tiles(pass.columns * pass.rows, pass.filter.out_channels)
                                  : grid_groups(divide_up(pass.columns, CONV_STRIP), pass.rows, 1, 1, 1);
    LAUNCH(device, "view/conv_direct", grid, STRUCT(pass), MEMORY(operands.input), MEMORY(operands.packed),
           MEMORY(workspace->parameters), MEMORY(operands.addend), MEMORY(operands.output));
}

void conv_direct_filter_gradient(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                 const Buffer *sum_gradient, Buffer *gradients) {
    Device *device = workspace->device;
    const ConvFilter *filter = &pass.filter;
    Grid grid = device->gpu_shape ? grid_tiles(conv_depth(filter) + 1, filter->out_channels)
                                  : grid_groups(filter->taps_x * filter->taps_y + 1,
                                                divide_up(filter->out_channels, CHANNEL_BLOCK), 1, 1, 1);
    int groups = (int)(grid.global[0] / grid.local[0] * grid.global[1]);
    int slices =
        min_int(pass.rows, divide_up(device->gpu_shape ? GPU_GRADIENT_GROUPS : CPU_GRADIENT_GROUPS, groups));
    grid.global[2] = (size_t)slices;
    Buffer *packed = &workspace->scratch[0];
    buffer_reserve(device, packed,
                   (size_t)slices * (size_t)conv_packed_count(filter, CHANNEL_BLOCK) * sizeof(float));
    LAUNCH(device, "learn/conv_filter_gradient", grid, STRUCT(pass), MEMORY(input), MEMORY(sum_gradient),
           MEMORY(packed));
    conv_unpack_gradient(device, *filter, CHANNEL_BLOCK, slices, packed, gradients);
}

const ConvAlgorithm conv_direct = {pack, run, conv_direct_filter_gradient};
