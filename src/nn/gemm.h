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

/* Call it before the first product: it tunes CLBlast for a CPU, and warns the user of the wait. */
void gemm_prepare(Device *device);

/* `scratch` grows as needed, to hold padded copies of the operands. */
void gemm_run(Device *device, Gemm gemm, Buffer *scratch);

#endif
