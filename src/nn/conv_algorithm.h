/* Ways to compute a pass of a filter. A layer is one pass forward, and one back for each phase of its
 * stride, so an algorithm needs no code of its own for the input's gradient. conv.c chooses among them. */
#ifndef SIDEEYE_NN_CONV_ALGORITHM_H
#define SIDEEYE_NN_CONV_ALGORITHM_H

#include "nn/conv.h"

typedef struct {
    const Buffer *input, *packed;
    const Buffer *addend; /* NULL, another tensor, or the output itself */
    Buffer *output;
} ConvOperands;

typedef struct {
    /* The result serves passes of every size. There is room for CONV_MAX_PIECES buffers. */
    void (*pack)(ConvWorkspace *workspace, ConvFilter filter, Buffer *packed);
    void (*run)(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands);
    void (*add_filter_gradient)(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                const Buffer *sum_gradient, Buffer *gradients);
} ConvAlgorithm;

extern const ConvAlgorithm conv_direct, conv_winograd, conv_clblast, conv_fourier, conv_pointwise;

/* By the settings, or else the tuning, or else the kind of device. */
bool conv_uses_clblast(const Device *device, ConvClass kind);

static inline double conv_multiply_adds(const ConvPass *pass) {
    return (double)pass->columns * pass->rows * conv_depth(&pass->filter) * pass->filter.out_channels;
}

bool conv_winograd_suits(const Device *device, const ConvPass *pass);
bool conv_fourier_suits(const Device *device, const ConvPass *pass);
bool conv_pointwise_suits(const ConvPass *pass);

/* The results along one side of a tile, and the most tiles in a product. */
int conv_fourier_step(int taps);
int conv_fourier_batch(const Device *device, const ConvFilter *filter);

/* The bias and epilogue for `count` results from number `first`, which lie `pitch` floats apart. */
void conv_finish_products(ConvWorkspace *workspace, ConvPass pass, int first, int count,
                          const Buffer *products, int pitch, ConvOperands operands);

void conv_direct_filter_gradient(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                 const Buffer *sum_gradient, Buffer *gradients);

/* To and from the layout of conv_packed_index. Zeros follow a packed filter, up to `count` floats. */
void conv_pack_matrix(ConvWorkspace *workspace, ConvFilter filter, int block, int count, Buffer *packed);
void conv_unpack_gradient(Device *device, ConvFilter filter, int block, int slices, const Buffer *packed,
                          Buffer *gradients);

#endif
