/* Batches of matrix products, through either back end. */
#ifndef SIDEEYE_NN_MATMUL_H
#define SIDEEYE_NN_MATMUL_H

#include "nn/tensor.h"

#include "cl/large/layout.h"

typedef struct {
    bool clblast;
    MatmulShape shape;
} Matmul;

/* Rounds a matrix's size up to an odd count of cache lines. A transform touches one line of every matrix, and
 * those would otherwise all fall in the same cache set. */
int matmul_skewed(int floats);

/* The back end chooses how the right operand and the result lie. Their columns are padded. */
MatrixLayout matmul_right_layout(const Device *device, Matmul matmul);
MatrixLayout matmul_result_layout(const Device *device, Matmul matmul);

/* Makes room for the right operand, and clears what the back end reads beyond its depth. Then fill it. */
void matmul_prepare_right(Device *device, Matmul matmul, Buffer *right);

typedef struct {
    LeftLayout layout;
    const Buffer *buffer;
} LeftOperand;

/* The operand as the back end wants it: itself, or a copy in `scratch`. It serves any count of columns. */
LeftOperand matmul_prepare_left(Device *device, Matmul matmul, LeftOperand left, Buffer *scratch);

/* Both operands are prepared. `result` grows as needed. */
void matmul_run(Device *device, Matmul matmul, LeftOperand left, const Buffer *right, Buffer *result);

#endif
