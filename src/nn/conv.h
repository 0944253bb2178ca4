/* A convolution layer, activation(convolution(input) + bias + addend), and its gradients.
 * The caller reserves every tensor's buffer. */
#ifndef SIDEEYE_NN_CONV_H
#define SIDEEYE_NN_CONV_H

#include "cl/common/activation.h"
#include "nn/tensor.h"

enum { CONV_MAX_STRIDE = 2, CONV_SCRATCH_BUFFERS = 5, CONV_MAX_PIECES = 16 };

/* What the convolutions of one network share. Start it with the first two fields and zeros. */
typedef struct {
    Device *device;
    const Buffer *parameters;
    Buffer scratch[CONV_SCRATCH_BUFFERS];
} ConvWorkspace;

typedef struct {
    int in_channels, out_channels;
    int kernel, stride; /* the kernel is at least the stride; (kernel - 1) / 2 zeros precede each axis */
    Activation activation;
    int weight_start, bias_start; /* in the flat parameters */
} ConvSpec;

typedef struct {
    Buffer pieces[CONV_MAX_PIECES]; /* most algorithms need only the first */
    bool fresh;
} PackedFilter;

/* Start it with a spec and zeros. Set the input's size before use, and again at will. */
typedef struct {
    ConvSpec spec;
    int width, height;
    Annulus wanted; /* of conv_forward's results */
    PackedFilter forward, backward[CONV_MAX_STRIDE * CONV_MAX_STRIDE];
} Conv;

void conv_workspace_release(ConvWorkspace *workspace);
void conv_release(Conv *conv);
void conv_parameters_changed(Conv *conv);

/* The zeros before each axis. */
static inline int conv_padding(const ConvSpec *spec) {
    return (spec->kernel - 1) / 2;
}

/* The input's size over the stride, rounded up. */
TensorSize conv_output_size(const Conv *conv);

/* `addend` may be NULL. */
void conv_forward(ConvWorkspace *workspace, Conv *conv, const Buffer *input, const Buffer *addend,
                  Buffer *output);

/* Some rows of a layer of stride 1, between buffers that hold only some rows. */
typedef struct {
    int in_first, in_end; /* the rows in the input's buffer; any other reads as zeros */
    int first, end;       /* the rows to compute */
    int out_first;        /* the row at the start of the output's buffer */
} ConvBand;

/* If `mask_layer` is not NULL, the addend is its convolution of the whole of `mask`: it must be 1x1, from one
 * channel, and without an activation. */
void conv_forward_band(ConvWorkspace *workspace, Conv *conv, ConvBand band, const Buffer *input,
                       const ConvSpec *mask_layer, const Buffer *mask, Buffer *output);

/* Bands whose height is a multiple of the step waste nothing, and `rows` is the best such height. */
typedef struct {
    int step, rows;
} BandHeight;
BandHeight conv_band_height(const Device *device, const Conv *conv);

/* The first step back, to the sum before the activation. `sum_gradient` may be `output_gradient` itself. */
void conv_backward_epilogue(ConvWorkspace *workspace, const Conv *conv, const Buffer *output,
                            const Buffer *output_gradient, Buffer *sum_gradient, GradientTarget addend);
void conv_backward_input(ConvWorkspace *workspace, Conv *conv, const Buffer *sum_gradient,
                         GradientTarget input);

/* Adds to `gradients`, which are laid out as the parameters. */
void conv_backward_parameters(ConvWorkspace *workspace, const Conv *conv, const Buffer *input,
                              const Buffer *sum_gradient, Buffer *gradients);

#endif
