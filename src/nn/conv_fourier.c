/* Large kernels by overlap-save: tiles are transformed, multiplied by the filter's spectra one frequency at a
 * time, and transformed back. The filter's gradient takes the same steps transposed. */
#include "base/numbers.h"
#include "nn/conv_algorithm.h"
#include "nn/spectra.h"

enum { INPUT_SPECTRA, OUTPUT_SPECTRA, MATMUL_SCRATCH, FILTER_SPECTRA, FILTER_TAPS };

enum {
    MIN_TAPS = 7,
    MAX_TAPS = 24,
    THIN_CHANNELS = 8, /* or fewer, on either side */
    DEFAULT_BATCH = 64,
    DEFAULT_CPU_THIN_BATCH = 24,
    MAX_BUFFER_BYTES = 1 << 28,
    /* Those of one channel of one tile, or of one pair of a filter's channels, at most. */
    SPECTRUM_BYTES = FOURIER_FREQUENCIES * FOURIER_MAX_PARTS * sizeof(float),
};

static bool is_thin(const ConvFilter *filter) {
    return min_int(filter->in_channels, filter->out_channels) <= THIN_CHANNELS;
}

static int spectra_per_buffer(const Device *device) {
    size_t bytes = device->max_buffer_bytes < MAX_BUFFER_BYTES ? device->max_buffer_bytes : MAX_BUFFER_BYTES;
    return (int)(bytes / SPECTRUM_BYTES);
}

/* The filter's spectra are split by output channels, so that every product has whole buffers for operands. */
static int piece_channels(const Device *device, const ConvFilter *filter) {
    return spectra_per_buffer(device) / filter->in_channels / CHANNEL_BLOCK * CHANNEL_BLOCK;
}

bool conv_fourier_suits(const Device *device, const ConvPass *pass) {
    const ConvFilter *filter = &pass->filter;
    // In the CPU's shape a work-item holds a whole tile, which a GPU could not give it.
    return (device->gpu_shape || !device->info.is_gpu) && pass->stride == 1 &&
           min_int(filter->taps_x, filter->taps_y) >= MIN_TAPS &&
           max_int(filter->taps_x, filter->taps_y) <= MAX_TAPS &&
           filter->out_channels <= CONV_MAX_PIECES * piece_channels(device, filter);
}

int conv_fourier_step(int taps) {
    return FOURIER_SIDE - taps + 1;
}

int conv_fourier_batch(const Device *device, const ConvFilter *filter) {
    int tuned = is_thin(filter) ? device->tuning.thin_tile_batch : device->tuning.tile_batch;
    bool in_cache = is_thin(filter) && !device->info.is_gpu && !conv_uses_clblast(device, CONV_LARGE_THIN);
    int wanted = tuned > 0  ? min_int(tuned, MAX_TILE_BATCH)
                 : in_cache ? DEFAULT_CPU_THIN_BATCH
                            : DEFAULT_BATCH;
    int widest = max_int(filter->in_channels, min_int(filter->out_channels, piece_channels(device, filter)));
    return clamp_int(spectra_per_buffer(device) / widest, 1, wanted);
}

/* What one product covers: a batch of tiles, and a piece of the output's channels. */
typedef struct {
    SpectrumProduct product;
    int first_tile, first_channel;
} Share;

static int piece_count(const Device *device, const ConvFilter *filter) {
    return divide_up(filter->out_channels, piece_channels(device, filter));
}

static Share share_of(const Device *device, const ConvFilter *filter, int first_tile, int tiles, int piece) {
    int channels = piece_channels(device, filter);
    return (Share){{.thin = is_thin(filter),
                    .clblast = conv_uses_clblast(device, is_thin(filter) ? CONV_LARGE_THIN : CONV_LARGE),
                    .tiles = tiles,
                    .in_channels = filter->in_channels,
                    .out_channels = min_int(channels, filter->out_channels - piece * channels)},
                   first_tile,
                   piece * channels};
}

/* ---- Where tiles lie ---- */

static FourierTiles output_tiles(const ConvPass *pass, Share share) {
    int step_x = conv_fourier_step(pass->filter.taps_x);
    int step_y = conv_fourier_step(pass->filter.taps_y);
    return (FourierTiles){.width = pass->columns,
                          .height = pass->rows,
                          .across = divide_up(pass->columns, step_x),
                          .step_x = step_x,
                          .step_y = step_y,
                          .extent_x = step_x,
                          .extent_y = step_y,
                          .pixel_first = pass->out_first,
                          .per_x = pass->out_step,
                          .per_y = pass->out_pitch,
                          .pixel_channels = pass->filter.out_channels,
                          .first_tile = share.first_tile,
                          .first_channel = share.first_channel,
                          .channels = share.product.out_channels};
}

static FourierTiles input_tiles(const ConvPass *pass, Share share) {
    FourierTiles outputs = output_tiles(pass, share);
    return (FourierTiles){.width = pass->in_width,
                          .height = pass->in_height,
                          .left = pass->left,
                          .top = pass->top,
                          .across = outputs.across,
                          .step_x = outputs.step_x,
                          .step_y = outputs.step_y,
                          .extent_x = FOURIER_SIDE,
                          .extent_y = FOURIER_SIDE,
                          .per_x = 1,
                          .per_y = pass->in_width,
                          .pixel_channels = pass->filter.in_channels,
                          .first_tile = share.first_tile,
                          .channels = pass->filter.in_channels};
}

/* In a filter packed as one matrix, the taps of each input channel are a tile. */
static FourierTiles filter_tiles(const ConvFilter *filter, Share share) {
    return (FourierTiles){.width = filter->taps_x,
                          .height = filter->taps_y,
                          .across = 1,
                          .extent_x = filter->taps_x,
                          .extent_y = filter->taps_y,
                          .per_tile = 1,
                          .per_x = filter->in_channels,
                          .per_y = filter->in_channels * filter->taps_x,
                          .pixel_channels = filter->out_channels,
                          .first_channel = share.first_channel,
                          .channels = share.product.out_channels};
}

static int tile_count(const ConvPass *pass) {
    return divide_up(pass->columns, conv_fourier_step(pass->filter.taps_x)) *
           divide_up(pass->rows, conv_fourier_step(pass->filter.taps_y));
}

/* As even as they can be, so that the last batch is not a few tiles against the whole filter. */
static int batch_tiles(const Device *device, const ConvPass *pass) {
    int tiles = tile_count(pass);
    return tiles ? divide_up(tiles, divide_up(tiles, conv_fourier_batch(device, &pass->filter))) : 0;
}

/* ---- Transforms ---- */

static Grid grid_transforms(const Device *device, int channels, int tiles) {
    return device->gpu_shape ? grid_groups(divide_up(channels, FOURIER_GPU_LANES), tiles, 1, FOURIER_GROUP, 1)
                             : grid_groups(divide_up(channels, CHANNEL_BLOCK), tiles, 1, 1, 1);
}

static void transform(Device *device, FourierTiles tiles, int count, const Buffer *tensor,
                      SpectrumLayout layout, Buffer *spectra) {
    LAUNCH(device, "large/fourier_forward", grid_transforms(device, tiles.channels, count), STRUCT(tiles),
           MEMORY(tensor), STRUCT(layout), MEMORY(spectra));
}

/* Only the bias and epilogue of `pass` count. */
static void transform_back(ConvWorkspace *workspace, SpectrumLayout layout, const Buffer *spectra,
                           FourierTiles tiles, int count, ConvPass pass, const Buffer *addend,
                           Buffer *tensor) {
    LAUNCH(workspace->device, "large/fourier_inverse",
           grid_transforms(workspace->device, tiles.channels, count), STRUCT(layout), MEMORY(spectra),
           STRUCT(tiles), STRUCT(pass), MEMORY(workspace->parameters), MEMORY(addend), MEMORY(tensor));
}

/* The left operand of every piece's product: the forward one, or transposed that of the gradient. */
static LeftOperand transform_inputs(ConvWorkspace *workspace, const ConvPass *pass, int first, int count,
                                    const Buffer *input, bool transposed) {
    Device *device = workspace->device;
    Share share = share_of(device, &pass->filter, first, count, 0);
    SpectrumLayout layout = spectra_of_inputs(share.product);
    Buffer *spectra = &workspace->scratch[INPUT_SPECTRA];
    buffer_reserve(device, spectra, FOURIER_FREQUENCIES * (size_t)layout.frequency_step * sizeof(float));
    transform(device, input_tiles(pass, share), count, input, layout, spectra);
    int tile_step = layout.matrices.row_step;
    LeftLayout left = {0, layout.matrices.matrix_step, transposed ? 1 : tile_step,
                       transposed ? tile_step : 1};
    Matmul matmul =
        transposed ? spectra_gradient_product(share.product) : spectra_forward_product(share.product);
    return matmul_prepare_left(device, matmul, (LeftOperand){left, spectra},
                               &workspace->scratch[MATMUL_SCRATCH]);
}

/* ---- The algorithm ---- */

static void pack(ConvWorkspace *workspace, ConvFilter filter, Buffer *pieces) {
    Device *device = workspace->device;
    // Outputs are not needed yet, and their buffer is about as large.
    Buffer *taps = &workspace->scratch[OUTPUT_SPECTRA];
    conv_pack_matrix(workspace, filter, filter.out_channels, conv_packed_count(&filter, filter.out_channels),
                     taps);
    for (int piece = 0; piece < piece_count(device, &filter); piece++) {
        Share share = share_of(device, &filter, 0, 0, piece);
        Matmul matmul = spectra_forward_product(share.product);
        matmul_prepare_right(device, matmul, &pieces[piece]);
        transform(device, filter_tiles(&filter, share), filter.in_channels, taps,
                  spectra_of_filter(share.product, matmul_right_layout(device, matmul)), &pieces[piece]);
    }
}

static void run_batch(ConvWorkspace *workspace, const ConvPass *pass, int first, int count,
                      ConvOperands operands) {
    Device *device = workspace->device;
    Buffer *scratch = workspace->scratch;
    LeftOperand inputs = transform_inputs(workspace, pass, first, count, operands.input, false);
    for (int piece = 0; piece < piece_count(device, &pass->filter); piece++) {
        Share share = share_of(device, &pass->filter, first, count, piece);
        Matmul matmul = spectra_forward_product(share.product);
        matmul_run(device, matmul, inputs, &operands.packed[piece], &scratch[OUTPUT_SPECTRA]);
        transform_back(workspace, spectra_of_outputs(share.product, matmul_result_layout(device, matmul)),
                       &scratch[OUTPUT_SPECTRA], output_tiles(pass, share), count, *pass, operands.addend,
                       operands.output);
    }
}

static void run(ConvWorkspace *workspace, ConvPass pass, ConvOperands operands) {
    int tiles = tile_count(&pass);
    int batch = batch_tiles(workspace->device, &pass);
    for (int first = 0; first < tiles; first += batch)
        run_batch(workspace, &pass, first, min_int(batch, tiles - first), operands);
}

/* The first batch fills the packed gradient, and the others add to it. */
static void sum_batch_gradient(ConvWorkspace *workspace, const ConvPass *pass, int first, int count,
                               const Buffer *input, const Buffer *sum_gradient) {
    Device *device = workspace->device;
    Buffer *scratch = workspace->scratch;
    const ConvFilter *filter = &pass->filter;
    ConvPass plain = {.filter = {.out_channels = filter->out_channels, .bias = CONV_NO_BIAS}};
    LeftOperand inputs = transform_inputs(workspace, pass, first, count, input, true);
    for (int piece = 0; piece < piece_count(device, filter); piece++) {
        Share share = share_of(device, filter, first, count, piece);
        Matmul matmul = spectra_gradient_product(share.product);
        matmul_prepare_right(device, matmul, &scratch[OUTPUT_SPECTRA]);
        transform(device, output_tiles(pass, share), count, sum_gradient,
                  spectra_of_outputs(share.product, matmul_right_layout(device, matmul)),
                  &scratch[OUTPUT_SPECTRA]);
        matmul_run(device, matmul, inputs, &scratch[OUTPUT_SPECTRA], &scratch[FILTER_SPECTRA]);
        transform_back(workspace, spectra_of_filter(share.product, matmul_result_layout(device, matmul)),
                       &scratch[FILTER_SPECTRA], filter_tiles(filter, share), filter->in_channels, plain,
                       first ? &scratch[FILTER_TAPS] : NULL, &scratch[FILTER_TAPS]);
    }
}

static void add_filter_gradient(ConvWorkspace *workspace, ConvPass pass, const Buffer *input,
                                const Buffer *sum_gradient, Buffer *gradients) {
    Device *device = workspace->device;
    ConvFilter filter = pass.filter;
    Buffer *taps = &workspace->scratch[FILTER_TAPS];
    buffer_reserve(device, taps, (size_t)conv_packed_count(&filter, filter.out_channels) * sizeof(float));
    int tiles = tile_count(&pass);
    int batch = batch_tiles(device, &pass);
    for (int first = 0; first < tiles; first += batch)
        sum_batch_gradient(workspace, &pass, first, min_int(batch, tiles - first), input, sum_gradient);
    filter.bias = CONV_NO_BIAS;
    conv_unpack_gradient(device, filter, filter.out_channels, 1, taps, gradients);
    // A filter without taps has only its biases.
    pass.filter.taps_y = 0;
    conv_direct_filter_gradient(workspace, pass, input, sum_gradient, gradients);
}

const ConvAlgorithm conv_fourier = {pack, run, add_filter_gradient};
