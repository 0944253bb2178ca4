/* Large convolutions as batches of matrix products. Shared with the host. */
#ifndef SIDEEYE_CL_LARGE_LAYOUT_H
#define SIDEEYE_CL_LARGE_LAYOUT_H

enum {
    FOURIER_SIDE = 32, /* of a tile */
    FOURIER_HALF = FOURIER_SIDE / 2,
    FOURIER_FREQUENCIES = FOURIER_SIDE * FOURIER_HALF, /* complex ones, for a real tile */
    FOURIER_MAX_PARTS = 4,
    /* A GPU's work-group transforms this many channels of a tile, with a work-item for each row of each. */
    FOURIER_GPU_LANES = 8,
    FOURIER_GROUP = FOURIER_GPU_LANES * FOURIER_SIDE,
    /* A work-group computes a square of a product. On a CPU it is one work-item. */
    MATMUL_GPU_SIDE = 64,
    MATMUL_GPU_GROUP = 64,
    MATMUL_CPU_SIDE = 192,
    ARRANGE_SIDE = 16,
};

/* Element (row, column) of a matrix is at row * row_step + column / 16 * block_step + column % 16. */
typedef struct {
    int matrix_step, row_step, block_step;
} MatrixLayout;

static inline int matrix_index(const MatrixLayout *layout, int row, int column) {
    return row * layout->row_step + column / CHANNEL_BLOCK * layout->block_step + column % CHANNEL_BLOCK;
}

/* The left operand, which may be a transpose, and may start within its buffer. */
typedef struct {
    int first, matrix_step, row_step, depth_step;
} LeftLayout;

/* `count` products of rows x depth by depth x columns. */
typedef struct {
    int count, rows, depth, columns;
} MatmulShape;

/* Where tiles lie in a tensor. Tile number t has its corner at `left` and `top` plus (t % across, t / across)
 * steps. Its pixel at (x, y) of the tensor is number pixel_first + t * per_tile + x * per_x + y * per_y. */
typedef struct {
    int width, height, left, top;
    int across, step_x, step_y;
    int extent_x, extent_y; /* of a tile; the rest of it reads as zero and is not written */
    int pixel_first, per_tile, per_x, per_y;
    int pixel_channels;
    int first_tile, first_channel, channels; /* what one launch covers */
} FourierTiles;

/* Spectra as real matrices, with a row for each tile and a column for each channel. A frequency is spread
 * over parts, each a mix of its real and imaginary value. The inverse transform gathers by the same mixes. */
typedef struct {
    MatrixLayout matrices;
    int frequency_step, parts;
    int offsets[FOURIER_MAX_PARTS];
    float re[FOURIER_MAX_PARTS], im[FOURIER_MAX_PARTS];
} SpectrumLayout;

#endif
