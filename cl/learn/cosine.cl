#define COSINE_MAX_SIDE 16

/* Takes each square of `side` values to or from its cosine coefficients, in units that grow with frequency.
 * One work-item a square. Each 16 values of a matrix are one of its columns. */
kernel void change_basis(global float *values, int start, int count, int side, global const float *tables,
                         int matrix_start, int before_start, int after_start) {
    if (linear_id() >= count)
        return;
    global float *square = values + start + linear_id() * side * side;
    global const float *matrix = tables + matrix_start, *before = tables + before_start;
    float16 rows[COSINE_MAX_SIDE];
    for (int y = 0; y < side; y++) {
        rows[y] = 0;
        for (int x = 0; x < side; x++)
            rows[y] += square[y * side + x] * before[y * COSINE_MAX_SIDE + x] * vload16(x, matrix);
    }
    for (int y = 0; y < side; y++) {
        float16 sum = 0;
        for (int i = 0; i < side; i++)
            sum += matrix[i * COSINE_MAX_SIDE + y] * rows[i];
        float row[COSINE_MAX_SIDE];
        vstore16(sum * vload16(y, tables + after_start), 0, row);
        for (int x = 0; x < side; x++)
            square[y * side + x] = row[x];
    }
}
