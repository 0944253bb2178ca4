/* CLBlast's matrix product, in the one arrangement that its fast kernel takes without transposing. */
#ifndef SIDEEYE_NN_GEMM_H
#define SIDEEYE_NN_GEMM_H

#include "device/buffer.h"

/* CLBlast copies an operand unless its sides are multiples of its tiles'. This is the usual one for k. */
enum { GEMM_DEPTH_MULTIPLE = 32 };

/* c[j][i] = the sum over l of a[l][i] * b[l][j], for i < m, j < n and l < k. Rows are dense. */
typedef struct {
    int m, n, k;
    const Buffer *a, *b;
    size_t a_offset; /* in floats */
    Buffer *c;
    bool accumulate;
} Gemm;

/* The multiples that spare CLBlast its copies. On an untuned GPU they are a guess. */
typedef struct {
    int m, n, k;
} GemmTiles;
GemmTiles gemm_tiles(const Device *device);

/* `scratch` grows as needed, to hold padded copies of the operands. */
void gemm_run(Device *device, Gemm gemm, Buffer *scratch);

/* `count` products whose operands follow one another without gaps, from the start of their buffers: CLBlast's
 * fast kernel ignores any other offset or stride. */
void gemm_run_batch(Device *device, Gemm gemm, int count);

#endif
