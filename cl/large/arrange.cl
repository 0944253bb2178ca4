/* Copies left operands as CLBlast's fast kernel wants them: transposed, and padded with zeros to the shape
 * `padded`. A work-group takes a square of depth (0) and rows (1) of one matrix (2). */

#if GPU_SHAPE

kernel __attribute__((reqd_work_group_size(ARRANGE_SIDE, ARRANGE_SIDE, 1))) void
arrange_left(MatmulShape shape, LeftLayout layout, const global float *left, MatmulShape padded,
             global float *arranged) {
    local float square[ARRANGE_SIDE][ARRANGE_SIDE + 1];
    int x = get_local_id(0), y = get_local_id(1), matrix = get_group_id(2);
    int first_k = get_group_id(0) * ARRANGE_SIDE, first_row = get_group_id(1) * ARRANGE_SIDE;
    left += layout.first + matrix * layout.matrix_step;
    square[y][x] = first_row + y < shape.rows && first_k + x < shape.depth
                       ? left[(first_row + y) * layout.row_step + (first_k + x) * layout.depth_step]
                       : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    arranged[(matrix * padded.depth + first_k + y) * padded.rows + first_row + x] = square[x][y];
}

#else

kernel void arrange_left(MatmulShape shape, LeftLayout layout, const global float *left, MatmulShape padded,
                         global float *arranged) {
    int first_k = get_group_id(0) * ARRANGE_SIDE, first_row = get_group_id(1) * ARRANGE_SIDE;
    int matrix = get_group_id(2), rows = shape.rows - first_row;
    left += layout.first + matrix * layout.matrix_step + first_row * layout.row_step;
    for (int k = first_k; k < first_k + ARRANGE_SIDE; k++) {
        const global float *from = left + k * layout.depth_step;
        float16 values = 0;
#pragma unroll
        for (int i = 0; i < ARRANGE_SIDE; i++)
            if (k < shape.depth && i < rows)
                ((float *)&values)[i] = from[i * layout.row_step];
        *(global float16 *)(arranged + (matrix * padded.depth + k) * padded.rows + first_row) = values;
    }
}

#endif
