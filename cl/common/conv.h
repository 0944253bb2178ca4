/* Convolutions as the kernels see them. Shared with the host. */
#ifndef SIDEEYE_CL_CONV_H
#define SIDEEYE_CL_CONV_H

/* Where a filter lies in the flat parameters: its weight for tap (x, y) from channel i to channel o is at
 * first + x * step_x + y * step_y + i * step_in + o * step_out. Other steps flip, transpose or thin it. */
typedef struct {
    int in_channels, out_channels, taps_x, taps_y;
    int first, step_x, step_y, step_in, step_out;
    int bias; /* where the biases start, or CONV_NO_BIAS */
} ConvFilter;

/* A 1x1 convolution of a one-channel mask, worked out where it is added. `weight` and `bias` are in the flat
 * parameters, and the output's first pixel is pixel `first` of the mask. */
typedef struct {
    int used, weight, bias, first;
} ConvMask;

/* The results that anything depends on: those between two radii of a point, or all if `outer` is zero. A
 * kernel may give zeros for the others. */
typedef struct {
    float x, y, inner, outer;
} Annulus;

/* One sweep of a filter over an input. Result (x, y) has its first tap at (left, top) + stride * (x, y), and
 * is pixel out_first + x * out_step + y * out_pitch of the output. */
typedef struct {
    ConvFilter filter;
    int in_width, in_height, columns, rows;
    int stride, left, top;
    int out_first, out_step, out_pitch;
    int activation;
    ConvMask mask; /* if used, the addend is the mask */
    Annulus wanted;
} ConvPass;

enum {
    CONV_NO_BIAS = -1,
    CHANNEL_BLOCK = 16,
    CONV_STRIP = 48, /* the results along a row that one work-item of a CPU computes */
    /* A GPU's work-group multiplies tiles of LONG x DEPTH and DEPTH x CHANNELS. */
    CONV_GROUP = 256,
    CONV_TILE_LONG = 128,
    CONV_TILE_CHANNELS = 32,
    CONV_TILE_DEPTH = 16,
    /* Winograd's algorithm makes a square of SIDE results from a square of SPAN inputs. */
    WINOGRAD_TAPS = 3,
    WINOGRAD_SIDE = 4,
    WINOGRAD_SPAN = WINOGRAD_SIDE + WINOGRAD_TAPS - 1,
    WINOGRAD_MAX_CHANNELS = 64,
};

/* The blocks of channels that a CPU sums at once: as many as leave registers for the operands. */
#define CONV_SUMS_FOR(native_lanes) ((native_lanes) >= 16 ? 12 : 6)

/* The values under a filter, by row, then column, then channel. */
static inline int conv_depth(const ConvFilter *filter) {
    return filter->taps_y * filter->taps_x * filter->in_channels;
}

/* A packed filter is a matrix for each `block` output channels, with a row for each value under the filter
 * and a last row of biases. Gradients are summed in the same layout. */
static inline int conv_packed_index(const ConvFilter *filter, int block, int row, int out_channel) {
    return (out_channel / block * (conv_depth(filter) + 1) + row) * block + out_channel % block;
}

static inline int conv_packed_count(const ConvFilter *filter, int block) {
    return (filter->out_channels + block - 1) / block * block * (conv_depth(filter) + 1);
}

/* A transformed filter is packed as if it were this one. */
static inline ConvFilter winograd_layout(ConvFilter filter) {
    filter.taps_x = filter.taps_y = WINOGRAD_SPAN;
    return filter;
}

#endif
