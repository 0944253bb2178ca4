/* The built-in back end's algorithm for narrow 3x3 filters on a CPU. */
#include "base/numbers.h"
#include "nn/conv_algorithm.h"

enum { ITEMS_PER_ROW = 4096 };

bool conv_winograd_suits(const Device *device, const ConvPass *pass) {
    const ConvFilter *filter = &pass->filter;
    // A work-item holds tens of kilobytes, which a GPU could not give it even in the CPU's shape.
    return !device->gpu_shape && !device->info.is_gpu && pass->stride == 1 &&
           filter->taps_x == WINOGRAD_TAPS && filter->taps_y == WINOGRAD_TAPS &&
           filter->in_channels % CHANNEL_BLOCK == 0 && filter->in_channels <= WINOGRAD_MAX_CHANNELS;
}

static void pack(ConvWorkspace *workspace, ConvFilter filter, Buffer *packed) {
    ConvFilter layout = winograd_layout(filter);
    buffer_zero(workspace->device, packed, (size_t)conv_packed_count(&layout, CHANNEL_BLOCK) * sizeof(float));
    LAUNCH(workspace->device, "view/winograd_pack", grid_2d(filter.out_channels, filter.in_channels),
           STRUCT(filter), MEMORY(workspace->parameters), MEMORY(packed));
}

static void run(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands) {
    int tiles = divide_up(pass.columns, WINOGRAD_SIDE) * divide_up(pass.rows, WINOGRAD_SIDE);
    int items = divide_up(tiles, CONV_SUMS_FOR(workspace->device->native_lanes));
    int rows = max_int(1, divide_up(items, ITEMS_PER_ROW));
    workspace->device->work.executed +=
        (double)tiles * WINOGRAD_SPAN * WINOGRAD_SPAN * pass.filter.in_channels * pass.filter.out_channels;
    LAUNCH(workspace->device, "view/conv_winograd", grid_groups(divide_up(items, rows), rows, 1, 1, 1),
           STRUCT(pass), MEMORY(operands.input), MEMORY(operands.packed), MEMORY(workspace->parameters),
           MEMORY(operands.addend), MEMORY(operands.output));
}

const ConvAlgorithm conv_winograd = {pack, run, conv_direct_filter_gradient};
