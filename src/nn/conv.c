#include "nn/conv.h"

#include "base/numbers.h"
#include "nn/conv_algorithm.h"

void conv_workspace_release(ConvWorkspace *workspace) {
    for (int i = 0; i < CONV_SCRATCH_BUFFERS; i++)
        buffer_release(&workspace->scratch[i]);
}

static void release_packed(PackedFilter *packed) {
    for (int i = 0; i < CONV_MAX_PIECES; i++)
        buffer_release(&packed->pieces[i]);
}

void conv_release(Conv *conv) {
    conv_parameters_changed(conv);
    release_packed(&conv->forward);
    for (int i = 0; i < COUNT_OF(conv->backward); i++)
        release_packed(&conv->backward[i]);
}

void conv_parameters_changed(Conv *conv) {
    conv->forward.fresh = false;
    for (int i = 0; i < COUNT_OF(conv->backward); i++)
        conv->backward[i].fresh = false;
}

TensorSize conv_output_size(const Conv *conv) {
    return (TensorSize){divide_up(conv->width, conv->spec.stride), divide_up(conv->height, conv->spec.stride),
                        conv->spec.out_channels};
}

static ConvPass forward_pass(const Conv *conv) {
    const ConvSpec *spec = &conv->spec;
    TensorSize out = conv_output_size(conv);
    int taps = spec->kernel * spec->kernel;
    return (ConvPass){
        .filter = {.in_channels = spec->in_channels,
                   .out_channels = spec->out_channels,
                   .taps_x = spec->kernel,
                   .taps_y = spec->kernel,
                   .first = spec->weight_start,
                   .step_x = 1,
                   .step_y = spec->kernel,
                   .step_in = taps,
                   .step_out = taps * spec->in_channels,
                   .bias = spec->bias_start},
        .in_width = conv->width,
        .in_height = conv->height,
        .columns = out.width,
        .rows = out.height,
        .stride = spec->stride,
        .left = -conv_padding(spec),
        .top = -conv_padding(spec),
        .out_step = 1,
        .out_pitch = out.width,
        .activation = (int)spec->activation,
    };
}

/* Along one axis, the inputs at `phase` modulo the stride meet every stride-th tap, last one first. */
typedef struct {
    int taps, last_tap, offset;
} PhaseTaps;

static PhaseTaps phase_taps(const ConvSpec *spec, int phase) {
    int padded = phase + conv_padding(spec);
    int first_tap = padded % spec->stride;
    int taps = divide_up(spec->kernel - first_tap, spec->stride);
    return (PhaseTaps){taps, first_tap + (taps - 1) * spec->stride, padded / spec->stride - (taps - 1)};
}

static ConvPass backward_pass(const Conv *conv, int phase_x, int phase_y) {
    ConvPass forward = forward_pass(conv);
    const ConvFilter *filter = &forward.filter;
    int stride = forward.stride;
    PhaseTaps x = phase_taps(&conv->spec, phase_x);
    PhaseTaps y = phase_taps(&conv->spec, phase_y);
    return (ConvPass){
        .filter = {.in_channels = filter->out_channels,
                   .out_channels = filter->in_channels,
                   .taps_x = x.taps,
                   .taps_y = y.taps,
                   .first = filter->first + x.last_tap * filter->step_x + y.last_tap * filter->step_y,
                   .step_x = -stride * filter->step_x,
                   .step_y = -stride * filter->step_y,
                   .step_in = filter->step_out,
                   .step_out = filter->step_in,
                   .bias = CONV_NO_BIAS},
        .in_width = forward.columns,
        .in_height = forward.rows,
        .columns = divide_up(conv->width - phase_x, stride),
        .rows = divide_up(conv->height - phase_y, stride),
        .stride = 1,
        .left = x.offset,
        .top = y.offset,
        .out_first = phase_y * conv->width + phase_x,
        .out_step = stride,
        .out_pitch = stride * conv->width,
        .activation = ACTIVATION_NONE,
    };
}

bool conv_uses_clblast(const Device *device, ConvClass kind) {
    SideeyeGemm gemm = device->settings.gemm;
    if (gemm == SIDEEYE_GEMM_AUTO)
        gemm = device->tuning.backends[kind];
    if (gemm == SIDEEYE_GEMM_AUTO)
        return device->info.is_gpu && (kind == CONV_LARGE || kind == CONV_POINTWISE);
    return gemm == SIDEEYE_GEMM_CLBLAST;
}

/* The choice ignores the size, so that a packed filter outlasts a change of it. */
static const ConvAlgorithm *choose_algorithm(const Device *device, const ConvPass *pass) {
    if (conv_fourier_suits(device, pass))
        return &conv_fourier;
    if (conv_pointwise_suits(pass))
        return &conv_pointwise;
    if (conv_uses_clblast(device, CONV_SMALL))
        return &conv_clblast;
    return conv_winograd_suits(device, pass) ? &conv_winograd : &conv_direct;
}

static void run_pass(ConvWorkspace *workspace, ConvPass pass, PackedFilter *packed, const Buffer *input,
                     const Buffer *addend, Buffer *output) {
    const ConvAlgorithm *algorithm = choose_algorithm(workspace->device, &pass);
    if (!packed->fresh)
        algorithm->pack(workspace, pass.filter, packed->pieces);
    packed->fresh = device_ok(workspace->device);
    algorithm->run(workspace, pass, (ConvOperands){input, packed->pieces, addend, output});
}

void conv_forward(ConvWorkspace *workspace, Conv *conv, const Buffer *input, const Buffer *addend,
                  Buffer *output) {
    ConvPass pass = forward_pass(conv);
    pass.wanted = conv->wanted;
    workspace->device->work.direct += conv_multiply_adds(&pass);
    run_pass(workspace, pass, &conv->forward, input, addend, output);
}

void conv_forward_band(ConvWorkspace *workspace, Conv *conv, ConvBand band, const Buffer *input,
                       const ConvSpec *mask_layer, const Buffer *mask, Buffer *output) {
    ConvPass pass = forward_pass(conv);
    pass.in_height = band.in_end - band.in_first;
    pass.top += band.first - band.in_first;
    pass.rows = band.end - band.first;
    pass.out_first = (band.first - band.out_first) * pass.out_pitch;
    if (mask_layer)
        pass.mask = (ConvMask){true, mask_layer->weight_start, mask_layer->bias_start,
                               band.out_first * pass.out_pitch};
    workspace->device->work.direct += conv_multiply_adds(&pass);
    run_pass(workspace, pass, &conv->forward, input, mask_layer ? mask : NULL, output);
}

BandHeight conv_band_height(const Device *device, const Conv *conv) {
    enum { PLAIN_BAND_PIXELS = 1 << 15, MAX_TILE_ROWS = 4 };
    ConvPass pass = forward_pass(conv);
    if (choose_algorithm(device, &pass) != &conv_fourier)
        return (BandHeight){1, divide_up(PLAIN_BAND_PIXELS, conv->width)};
    int step = conv_fourier_step(conv->spec.kernel);
    int tile_rows = conv_fourier_batch(device, &pass.filter) / divide_up(conv->width, step);
    return (BandHeight){step, step * clamp_int(tile_rows, 1, MAX_TILE_ROWS)};
}

void conv_backward_epilogue(ConvWorkspace *workspace, const Conv *conv, const Buffer *output,
                            const Buffer *output_gradient, Buffer *sum_gradient, GradientTarget addend) {
    TensorSize size = conv_output_size(conv);
    LAUNCH(workspace->device, "learn/conv_epilogue_gradient",
           grid_channels(workspace->device, size.width, size.height), MEMORY(output_gradient), MEMORY(output),
           MEMORY(sum_gradient), MEMORY(addend.buffer), INT(addend.accumulate),
           INT((int)conv->spec.activation), INT(size.width), INT(size.height), INT(size.channels));
}

void conv_backward_input(ConvWorkspace *workspace, Conv *conv, const Buffer *sum_gradient,
                         GradientTarget input) {
    int stride = conv->spec.stride;
    for (int phase = 0; input.buffer && phase < stride * stride; phase++)
        run_pass(workspace, backward_pass(conv, phase % stride, phase / stride), &conv->backward[phase],
                 sum_gradient, input.accumulate ? input.buffer : NULL, input.buffer);
}

void conv_backward_parameters(ConvWorkspace *workspace, const Conv *conv, const Buffer *input,
                              const Buffer *sum_gradient, Buffer *gradients) {
    ConvPass pass = forward_pass(conv);
    choose_algorithm(workspace->device, &pass)
        ->add_filter_gradient(workspace, pass, input, sum_gradient, gradients);
}
