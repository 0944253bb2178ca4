/* The CLBlast back end: patches of the input are copied into a matrix, a chunk of results at a time. */
#include "base/numbers.h"
#include "nn/conv_algorithm.h"
#include "nn/gemm.h"

enum { PATCHES, PRODUCTS, GEMM_SCRATCH };

/* A chunk's patches stay in a CPU's cache, and are enough to fill a GPU. */
enum { CPU_CHUNK_FLOATS = 1 << 19, GPU_CHUNK_FLOATS = 1 << 24, CHUNK_MULTIPLE = 128, MAX_CHUNK = 1 << 15 };

/* Those of the packed filter, and then rows of zeros. */
static int matrix_rows(const ConvFilter *filter) {
    return round_up(conv_depth(filter) + 1, GEMM_DEPTH_MULTIPLE);
}

static int chunk_results(const Device *device, const ConvPass *pass) {
    int floats = device->info.is_gpu ? GPU_CHUNK_FLOATS : CPU_CHUNK_FLOATS;
    int results = divide_up(floats, max_int(matrix_rows(&pass->filter), pass->filter.out_channels));
    return min_int(round_up(results, CHUNK_MULTIPLE), MAX_CHUNK);
}

static void gather_patches(ConvWorkspace *workspace, ConvPass pass, int first, int count, bool by_result,
                           const Buffer *input) {
    int rows = matrix_rows(&pass.filter);
    Buffer *patches = &workspace->scratch[PATCHES];
    buffer_reserve(workspace->device, patches, (size_t)count * (size_t)rows * sizeof(float));
    int run = workspace->device->gpu_shape ? 1 : pass.filter.in_channels;
    int runs = divide_up(rows, run);
    LAUNCH(workspace->device, "blas/conv_gather_patches",
           by_result ? grid_2d(runs, count) : grid_2d(count, runs), STRUCT(pass), INT(first), INT(count),
           INT(rows), INT(run), INT(by_result), MEMORY(input), MEMORY(patches));
}

/* Multiplies `gemm.a` by the patches, into the products. */
static void multiply(ConvWorkspace *workspace, Gemm gemm) {
    Device *device = workspace->device;
    gemm.b = &workspace->scratch[PATCHES];
    gemm.c = &workspace->scratch[PRODUCTS];
    buffer_reserve(device, gemm.c, (size_t)gemm.m * (size_t)gemm.n * sizeof(float));
    gemm_run(device, gemm, &workspace->scratch[GEMM_SCRATCH]);
}

static void pack(ConvWorkspace *workspace, ConvFilter filter, Buffer *packed) {
    conv_pack_matrix(workspace, filter, filter.out_channels, matrix_rows(&filter) * filter.out_channels,
                     packed);
}

void conv_finish_products(ConvWorkspace *workspace, ConvPass pass, int first, int count,
                          const Buffer *products, int pitch, ConvOperands operands) {
    LAUNCH(workspace->device, "blas/conv_finish_products", grid_channels(workspace->device, count, 1),
           STRUCT(pass), INT(first), INT(count), MEMORY(products), INT(pitch), MEMORY(workspace->parameters),
           MEMORY(operands.addend), MEMORY(operands.output));
}

static void run(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands) {
    Device *device = workspace->device;
    int results = pass.columns * pass.rows;
    int chunk = chunk_results(device, &pass);
    device->work.executed += conv_multiply_adds(&pass);
    ConvPass biased = pass; // the packed filter has a row of biases
    biased.filter.bias = CONV_NO_BIAS;
    for (int first = 0; first < results; first += chunk) {
        int count = min_int(chunk, results - first);
        gather_patches(workspace, pass, first, count, false, operands.input);
        multiply(workspace, (Gemm){.m = pass.filter.out_channels,
                                   .n = count,
                                   .k = matrix_rows(&pass.filter),
                                   .a = operands.packed});
        conv_finish_products(workspace, biased, first, count, &workspace->scratch[PRODUCTS],
                             pass.filter.out_channels, operands);
    }
}

static void add_filter_gradient(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                const Buffer *sum_gradient, Buffer *gradients) {
    int channels = pass.filter.out_channels;
    int results = pass.columns * pass.rows;
    int chunk = chunk_results(workspace->device, &pass);
    for (int first = 0; first < results; first += chunk) {
        int count = min_int(chunk, results - first);
        gather_patches(workspace, pass, first, count, true, input);
        multiply(workspace, (Gemm){.m = channels,
                                   .n = matrix_rows(&pass.filter),
                                   .k = count,
                                   .a = sum_gradient,
                                   .a_offset = (size_t)first * (size_t)channels,
                                   .accumulate = first > 0});
    }
    conv_unpack_gradient(workspace->device, pass.filter, channels, 1, &workspace->scratch[PRODUCTS],
                         gradients);
}

const ConvAlgorithm conv_clblast = {pack, run, add_filter_gradient};
