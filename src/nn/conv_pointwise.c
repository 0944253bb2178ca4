/* A wide 1x1 layer, whose input is the left operand of a matrix product as it lies. */
#include "base/numbers.h"
#include "nn/conv_algorithm.h"
#include "nn/matmul.h"

enum { PRODUCTS, MATMUL_SCRATCH };

/* A chunk of results stays in a CPU's cache, and is enough to fill a GPU. */
enum { MIN_CHANNELS = 128, CHUNK_PER_CORE = 2 * MATMUL_CPU_SIDE, MAX_CHUNK = 1 << 13 };

bool conv_pointwise_suits(const ConvPass *pass) {
    const ConvFilter *filter = &pass->filter;
    return filter->taps_x == 1 && filter->taps_y == 1 && pass->stride == 1 && pass->out_step == 1 &&
           min_int(filter->in_channels, filter->out_channels) >= MIN_CHANNELS;
}

static Matmul product_of(const Device *device, const ConvFilter *filter, int results) {
    return (Matmul){conv_uses_clblast(device, CONV_POINTWISE),
                    {1, results, filter->in_channels, filter->out_channels}};
}

static void pack(ConvWorkspace *workspace, ConvFilter filter, Buffer *packed) {
    Device *device = workspace->device;
    Matmul matmul = product_of(device, &filter, 0);
    MatrixLayout layout = matmul_right_layout(device, matmul);
    matmul_prepare_right(device, matmul, packed);
    LAUNCH(device, "large/pointwise_pack", grid_2d(filter.out_channels, filter.in_channels), STRUCT(filter),
           MEMORY(workspace->parameters), STRUCT(layout), MEMORY(packed));
}

static void run(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands) {
    Device *device = workspace->device;
    int channels = pass.filter.in_channels;
    int results = pass.columns * pass.rows;
    int chunk =
        device->info.is_gpu ? MAX_CHUNK : min_int(MAX_CHUNK, CHUNK_PER_CORE * device->info.compute_units);
    for (int first = 0; first < results; first += chunk) {
        int count = min_int(chunk, results - first);
        Matmul matmul = product_of(device, &pass.filter, count);
        LeftOperand left = {{(pass.top * pass.in_width + first) * channels, 0, channels, 1}, operands.input};
        left = matmul_prepare_left(device, matmul, left, &workspace->scratch[MATMUL_SCRATCH]);
        matmul_run(device, matmul, left, operands.packed, &workspace->scratch[PRODUCTS]);
        conv_finish_products(workspace, pass, first, count, &workspace->scratch[PRODUCTS],
                             matmul_result_layout(device, matmul).row_step, operands);
    }
}

static void add_filter_gradient(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                const Buffer *sum_gradient, Buffer *gradients) {
    const ConvAlgorithm *general =
        conv_uses_clblast(workspace->device, CONV_POINTWISE) ? &conv_clblast : &conv_direct;
    general->add_filter_gradient(workspace, pass, input, sum_gradient, gradients);
}

const ConvAlgorithm conv_pointwise = {pack, run, add_filter_gradient};
