/* How the products of tiles' and filters' spectra are written as real matrix products. */
#ifndef SIDEEYE_NN_SPECTRA_H
#define SIDEEYE_NN_SPECTRA_H

#include "nn/matmul.h"

/* Some tiles against a filter. A thin one takes four multiplies for a complex product and moves less memory;
 * any other takes three. */
typedef struct {
    bool thin, clblast;
    int tiles, in_channels, out_channels;
} SpectrumProduct;

/* outputs = inputs x filter */
Matmul spectra_forward_product(SpectrumProduct product);
/* the filter's gradient = inputs transposed x the outputs' gradient */
Matmul spectra_gradient_product(SpectrumProduct product);

/* The inputs are dense rows. The others lie as their role in a product asks. */
SpectrumLayout spectra_of_inputs(SpectrumProduct product);
SpectrumLayout spectra_of_filter(SpectrumProduct product, MatrixLayout matrices);
SpectrumLayout spectra_of_outputs(SpectrumProduct product, MatrixLayout matrices);

#endif
