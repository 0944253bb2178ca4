/* The built-in back end's batched product. A work-group takes a square of columns (0) and rows (1) of one
 * product (2). The right operand and the result have room for whole blocks of columns. */

#if GPU_SHAPE

/* A work-item sums 8x8 results, as four squares half a tile apart, so that local reads never conflict. */
enum { QUAD = 4, ITEM_SIDE = 2 * QUAD, ITEMS_ACROSS = MATMUL_GPU_SIDE / ITEM_SIDE, MATMUL_DEPTH = 8 };

typedef struct {
    float left[MATMUL_DEPTH][MATMUL_GPU_SIDE + QUAD], right[MATMUL_DEPTH][MATMUL_GPU_SIDE];
} __attribute__((aligned(16))) MatmulTiles;

static inline int item_offset(int item, int i) {
    return item * QUAD + i % QUAD + i / QUAD * (MATMUL_GPU_SIDE / 2);
}

kernel __attribute__((reqd_work_group_size(MATMUL_GPU_GROUP, 1, 1))) void
matmul(MatmulShape shape, LeftLayout left_layout, const global float *left, MatrixLayout right_layout,
       const global float *right, MatrixLayout result_layout, global float *result) {
    local MatmulTiles tiles;
    int item = get_local_id(0), across = item % ITEMS_ACROSS, down = item / ITEMS_ACROSS;
    int first_column = get_group_id(0) * MATMUL_GPU_SIDE, first_row = get_group_id(1) * MATMUL_GPU_SIDE;
    left += left_layout.first + get_group_id(2) * left_layout.matrix_step;
    right += get_group_id(2) * right_layout.matrix_step + matrix_index(&right_layout, 0, first_column + item);
    result += get_group_id(2) * result_layout.matrix_step;

    float sums[ITEM_SIDE][ITEM_SIDE] = {{0}};
    for (int first = 0; first < shape.depth; first += MATMUL_DEPTH) {
#pragma unroll
        for (int i = 0; i < MATMUL_DEPTH; i++) {
            int row = first_row + down + i * ITEMS_ACROSS, k = first + across;
            tiles.left[across][row - first_row] =
                row < shape.rows && k < shape.depth
                    ? left[row * left_layout.row_step + k * left_layout.depth_step]
                    : 0;
            tiles.right[i][item] = first + i < shape.depth && first_column + item < shape.columns
                                       ? right[(first + i) * right_layout.row_step]
                                       : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < MATMUL_DEPTH; k++)
#pragma unroll
            for (int i = 0; i < ITEM_SIDE; i++)
#pragma unroll
                for (int j = 0; j < ITEM_SIDE; j++)
                    sums[i][j] +=
                        tiles.left[k][item_offset(down, i)] * tiles.right[k][item_offset(across, j)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < ITEM_SIDE; i++)
#pragma unroll
        for (int j = 0; j < ITEM_SIDE; j += QUAD) {
            int row = first_row + item_offset(down, i), column = first_column + item_offset(across, j);
            if (row < shape.rows && column < shape.columns)
                *(global float4 *)(result + matrix_index(&result_layout, row, column)) =
                    (float4)(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
        }
}

#else

enum { MATMUL_SUMS = CONV_SUMS_FOR(NATIVE_LANES), MATMUL_UNROLL = 4 };

/* Cache lines that will be needed soon, to be asked for one at a time between multiplications. */
typedef struct {
    const global float *next, *end;
} Lookahead;

INLINED void look_ahead(Lookahead *ahead) {
    if (ahead->next < ahead->end) {
        PREFETCH(ahead->next);
        ahead->next += CHANNEL_BLOCK;
    }
}

INLINED void add_products(const global float *lefts[MATMUL_SUMS], long offset, float16 right, int height,
                          float16 sums[MATMUL_SUMS]) {
#pragma unroll
    for (int i = 0; i < MATMUL_SUMS; i++)
        if (i < height)
            sums[i] += lefts[i][offset] * right;
}

/* `height` rows of one block of columns, of which the first `rows` exist. */
INLINED void multiply_block(const global float *left, long row_step, long depth_step,
                            const global float16 *right, int depth, int height, int rows,
                            global float *result, long result_step, Lookahead *ahead) {
    const global float *lefts[MATMUL_SUMS];
    float16 sums[MATMUL_SUMS];
#pragma unroll
    for (int i = 0; i < MATMUL_SUMS; i++) {
        lefts[i] = left + (i < rows ? i : 0) * row_step;
        PREFETCH(result + i * result_step);
        sums[i] = 0;
    }
    long k = 0;
    for (; k + MATMUL_UNROLL <= depth; k += MATMUL_UNROLL) {
        look_ahead(ahead);
#pragma unroll
        for (int j = 0; j < MATMUL_UNROLL; j++)
            add_products(lefts, (k + j) * depth_step, right[k + j], height, sums);
    }
#pragma nounroll
    for (; k < depth; k++)
        add_products(lefts, k * depth_step, right[k], height, sums);
#pragma unroll
    for (int i = 0; i < MATMUL_SUMS; i++)
        if (i < height && i < rows)
            *(global float16 *)(result + i * result_step) = sums[i];
}

INLINED void multiply_panel(const global float *left, long row_step, long depth_step,
                            const global float16 *right, int depth, int rows, global float *result,
                            long result_step, Lookahead *ahead) {
    int row = 0;
    for (; rows - row > MATMUL_SUMS / 2; row += MATMUL_SUMS)
        multiply_block(left + row * row_step, row_step, depth_step, right, depth, MATMUL_SUMS, rows - row,
                       result + row * result_step, result_step, ahead);
    if (row < rows)
        multiply_block(left + row * row_step, row_step, depth_step, right, depth, MATMUL_SUMS / 2, rows - row,
                       result + row * result_step, result_step, ahead);
}

/* Each block of the right operand's columns is one run of memory, and the next block follows it. */
kernel void matmul(MatmulShape shape, LeftLayout left_layout, const global float *left,
                   MatrixLayout right_layout, const global float *right, MatrixLayout result_layout,
                   global float *result) {
    int first_column = get_group_id(0) * MATMUL_CPU_SIDE, first_row = get_group_id(1) * MATMUL_CPU_SIDE;
    int rows = shape.rows - first_row < MATMUL_CPU_SIDE ? shape.rows - first_row : MATMUL_CPU_SIDE;
    left += left_layout.first + get_group_id(2) * left_layout.matrix_step + first_row * left_layout.row_step;
    right += get_group_id(2) * right_layout.matrix_step;
    result += get_group_id(2) * result_layout.matrix_step;
    for (int column = first_column; column < first_column + MATMUL_CPU_SIDE && column < shape.columns;
         column += CHANNEL_BLOCK) {
        const global float *panel = right + matrix_index(&right_layout, 0, column);
        global float *to = result + matrix_index(&result_layout, first_row, column);
        Lookahead ahead = {panel + right_layout.block_step, panel + 2 * right_layout.block_step};
        if (left_layout.depth_step == 1) // the usual case, and faster with a constant
            multiply_panel(left, left_layout.row_step, 1, (const global float16 *)panel, shape.depth, rows,
                           to, result_layout.row_step, &ahead);
        else
            multiply_panel(left, left_layout.row_step, left_layout.depth_step, (const global float16 *)panel,
                           shape.depth, rows, to, result_layout.row_step, &ahead);
    }
}

#endif
