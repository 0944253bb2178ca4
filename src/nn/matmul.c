#include "nn/matmul.h"

#include "base/numbers.h"
#include "nn/gemm.h"

static MatmulShape padded_shape(const Device *device, Matmul matmul) {
    MatmulShape shape = matmul.shape;
    if (!matmul.clblast)
        return (MatmulShape){shape.count, shape.rows, shape.depth, round_up(shape.columns, CHANNEL_BLOCK)};
    GemmTiles tiles = gemm_tiles(device);
    return (MatmulShape){shape.count, round_up(round_up(shape.rows, tiles.n), ARRANGE_SIDE),
                         round_up(round_up(shape.depth, tiles.k), ARRANGE_SIDE),
                         round_up(round_up(shape.columns, tiles.m), CHANNEL_BLOCK)};
}

int matmul_skewed(int floats) {
    return (divide_up(floats, CHANNEL_BLOCK) | 1) * CHANNEL_BLOCK;
}

static void reserve_matrices(Device *device, Buffer *buffer, int count, int floats) {
    buffer_reserve(device, buffer, (size_t)count * (size_t)floats * sizeof(float));
}

MatrixLayout matmul_right_layout(const Device *device, Matmul matmul) {
    MatmulShape padded = padded_shape(device, matmul);
    if (matmul.clblast)
        return (MatrixLayout){padded.depth * padded.columns, padded.columns, CHANNEL_BLOCK};
    return (MatrixLayout){matmul_skewed(padded.depth * padded.columns), CHANNEL_BLOCK,
                          padded.depth * CHANNEL_BLOCK};
}

MatrixLayout matmul_result_layout(const Device *device, Matmul matmul) {
    MatmulShape padded = padded_shape(device, matmul);
    int floats = padded.rows * padded.columns;
    return (MatrixLayout){matmul.clblast ? floats : matmul_skewed(floats), padded.columns, CHANNEL_BLOCK};
}

void matmul_prepare_right(Device *device, Matmul matmul, Buffer *right) {
    MatmulShape padded = padded_shape(device, matmul);
    size_t bytes =
        (size_t)padded.count * (size_t)matmul_right_layout(device, matmul).matrix_step * sizeof(float);
    if (padded.depth > matmul.shape.depth)
        buffer_zero(device, right, bytes);
    else
        buffer_reserve(device, right, bytes);
}

LeftOperand matmul_prepare_left(Device *device, Matmul matmul, LeftOperand left, Buffer *scratch) {
    if (!matmul.clblast)
        return left;
    MatmulShape padded = padded_shape(device, matmul);
    int group_side = device->gpu_shape ? ARRANGE_SIDE : 1;
    reserve_matrices(device, scratch, padded.count, padded.rows * padded.depth);
    LAUNCH(device, "large/arrange_left",
           grid_groups(padded.depth / ARRANGE_SIDE, padded.rows / ARRANGE_SIDE, padded.count, group_side,
                       group_side),
           STRUCT(matmul.shape), STRUCT(left.layout), MEMORY(left.buffer), STRUCT(padded), MEMORY(scratch));
    return (LeftOperand){{0, padded.rows * padded.depth, 1, padded.rows}, scratch};
}

void matmul_run(Device *device, Matmul matmul, LeftOperand left, const Buffer *right, Buffer *result) {
    MatmulShape shape = matmul.shape;
    MatrixLayout right_layout = matmul_right_layout(device, matmul);
    MatrixLayout result_layout = matmul_result_layout(device, matmul);
    reserve_matrices(device, result, shape.count, result_layout.matrix_step);
    device->work.executed += (double)shape.count * shape.rows * shape.depth * shape.columns;
    if (matmul.clblast) {
        MatmulShape padded = padded_shape(device, matmul);
        Gemm gemm = {.m = padded.columns,
                     .n = padded.rows,
                     .k = padded.depth,
                     .a = right,
                     .b = left.buffer,
                     .c = result};
        gemm_run_batch(device, gemm, shape.count);
        return;
    }
    int side = device->gpu_shape ? MATMUL_GPU_SIDE : MATMUL_CPU_SIDE;
    LAUNCH(device, "large/matmul",
           grid_groups(divide_up(shape.columns, side), divide_up(shape.rows, side), shape.count,
                       device->gpu_shape ? MATMUL_GPU_GROUP : 1, 1),
           STRUCT(shape), STRUCT(left.layout), MEMORY(left.buffer), STRUCT(right_layout), MEMORY(right),
           STRUCT(result_layout), MEMORY(result));
}
