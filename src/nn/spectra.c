/* A layer correlates, so an input a + bi meets the conjugate of the filter c + di, and gives
 * (ac + bd) + (bc - ad)i. That is one product of [a b] by [c -d; d c], or three half the size each way:
 * with p = (a + b)c, the real part is p + b(d - c) and the imaginary one p - a(c + d). */
#include "nn/spectra.h"

#include "base/numbers.h"

/* One term of a mix, and the matrix and half of its rows and columns where it goes. */
typedef struct {
    float re, im;
    int matrix, row_half, column_half;
} Part;

typedef struct {
    int count;
    Part parts[FOURIER_MAX_PARTS];
} Mix;

typedef struct {
    int matrices, halves; /* for each frequency */
    Mix inputs, filter, outputs;
} Scheme;

static const Scheme FOUR_MULTIPLIES = {
    .matrices = 1,
    .halves = 2,
    .inputs = {2, {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 1}}},
    .filter = {4, {{1, 0, 0, 0, 0}, {0, -1, 0, 0, 1}, {0, 1, 0, 1, 0}, {1, 0, 0, 1, 1}}},
    .outputs = {2, {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 1}}},
};

static const Scheme THREE_MULTIPLIES = {
    .matrices = 3,
    .halves = 1,
    .inputs = {3, {{1, 1, 0, 0, 0}, {0, 1, 1, 0, 0}, {1, 0, 2, 0, 0}}},
    .filter = {3, {{1, 0, 0, 0, 0}, {-1, 1, 1, 0, 0}, {-1, -1, 2, 0, 0}}},
    .outputs = {3, {{1, 1, 0, 0, 0}, {1, 0, 1, 0, 0}, {0, 1, 2, 0, 0}}},
};

static const Scheme *scheme_of(SpectrumProduct product) {
    return product.thin ? &FOUR_MULTIPLIES : &THREE_MULTIPLIES;
}

/* Where the second half of the output's columns starts: a block of channels must not straddle two blocks. */
static int output_half(SpectrumProduct product) {
    int channels = product.out_channels;
    return 2 * channels <= CHANNEL_BLOCK ? channels : round_up(channels, CHANNEL_BLOCK);
}

Matmul spectra_forward_product(SpectrumProduct product) {
    const Scheme *scheme = scheme_of(product);
    return (Matmul){product.clblast,
                    {.count = FOURIER_FREQUENCIES * scheme->matrices,
                     .rows = product.tiles,
                     .depth = scheme->halves * product.in_channels,
                     .columns = (scheme->halves - 1) * output_half(product) + product.out_channels}};
}

Matmul spectra_gradient_product(SpectrumProduct product) {
    Matmul matmul = spectra_forward_product(product);
    matmul.shape.rows = matmul.shape.depth;
    matmul.shape.depth = product.tiles;
    return matmul;
}

static SpectrumLayout lay_out(SpectrumProduct product, const Mix *mix, float scale, MatrixLayout matrices,
                              int column_half) {
    SpectrumLayout layout = {.matrices = matrices,
                             .frequency_step = scheme_of(product)->matrices * matrices.matrix_step,
                             .parts = mix->count};
    for (int i = 0; i < mix->count; i++) {
        const Part *part = &mix->parts[i];
        layout.offsets[i] =
            part->matrix * matrices.matrix_step +
            matrix_index(&matrices, part->row_half * product.in_channels, part->column_half * column_half);
        layout.re[i] = scale * part->re;
        layout.im[i] = scale * part->im;
    }
    return layout;
}

SpectrumLayout spectra_of_inputs(SpectrumProduct product) {
    int depth = spectra_forward_product(product).shape.depth;
    MatrixLayout matrices = {matmul_skewed(product.tiles * depth), depth, CHANNEL_BLOCK};
    return lay_out(product, &scheme_of(product)->inputs, 1, matrices, product.in_channels);
}

SpectrumLayout spectra_of_filter(SpectrumProduct product, MatrixLayout matrices) {
    return lay_out(product, &scheme_of(product)->filter, 1.0F / FOURIER_FREQUENCIES, matrices,
                   output_half(product));
}

SpectrumLayout spectra_of_outputs(SpectrumProduct product, MatrixLayout matrices) {
    return lay_out(product, &scheme_of(product)->outputs, 1, matrices, output_half(product));
}
