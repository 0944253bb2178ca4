/* What the convolutions of inference, training and CLBlast have in common. */

static inline int conv_parameter_index(const ConvFilter *filter, int tap, int in_channel, int out_channel) {
    return filter->first + tap % filter->taps_x * filter->step_x + tap / filter->taps_x * filter->step_y +
           in_channel * filter->step_in + out_channel * filter->step_out;
}

/* The offset (x, y) and channel (z) of a row of the packed filter. */
static inline int3 conv_row_tap(const ConvFilter *filter, int row) {
    int tap = row / filter->in_channels;
    return (int3)(tap % filter->taps_x, tap / filter->taps_x, row % filter->in_channels);
}

/* Results are numbered row by row. */
static inline int2 conv_result_place(const ConvPass *pass, int result) {
    return (int2)(result % pass->columns, result / pass->columns);
}

/* The value that a row of the packed filter multiplies: one for the bias, and zero after it. */
static inline float conv_patch_value(const ConvPass *pass, const global float *input, int2 place, int3 tap) {
    if (tap.y >= pass->filter.taps_y)
        return tap.y == pass->filter.taps_y && tap.x == 0 && tap.z == 0;
    int x = pass->left + place.x * pass->stride + tap.x;
    int y = pass->top + place.y * pass->stride + tap.y;
    bool inside = x >= 0 && x < pass->in_width && y >= 0 && y < pass->in_height;
    return inside ? input[(y * pass->in_width + x) * pass->filter.in_channels + tap.z] : 0;
}

static inline int conv_out_pixel(const ConvPass *pass, int x, int y) {
    return pass->out_first + x * pass->out_step + y * pass->out_pitch;
}

/* Whether any of a box of results is wanted. */
static inline bool conv_wants(const ConvPass *pass, int2 corner, int2 size) {
    float2 low = convert_float2(corner) - (float2)(pass->wanted.x, pass->wanted.y),
           high = low + convert_float2(size);
    float2 nearest = low > 0 ? low : high < 0 ? high : 0, farthest = high > -low ? high : low;
    nearest *= nearest;
    farthest *= farthest;
    return pass->wanted.outer == 0 || (nearest.x + nearest.y < pass->wanted.outer * pass->wanted.outer &&
                                       farthest.x + farthest.y > pass->wanted.inner * pass->wanted.inner);
}

/* A minimax ratio of polynomials, within 4e-7 of tanh. It is several times as fast as the built-in one. */
INLINED Channels fast_tanh(Channels x) {
    const float flat = 9; /* beyond this, tanh rounds to one */
    x = x > flat ? flat : x;
    x = x < -flat ? -flat : x;
    Channels s = x * x;
    return x * (1 + s * (0.133839801f + s * (0.00349899614f + s * (2.0661264e-5f + s * 1.34198235e-8f)))) /
           (1 + s * (0.46717301f + s * (0.0258902069f + s * (0.000329103845f + s * 7.80472988e-7f))));
}

INLINED Channels conv_bias(const ConvFilter *filter, const global float *parameters, int channel) {
    if (filter->bias == CONV_NO_BIAS)
        return 0;
    return load_channels(parameters + filter->bias + channel, filter->out_channels - channel);
}

/* The epilogue, for a sum that has its bias. `addend` may be null, or the output itself. */
INLINED void conv_finish_pixel(const ConvPass *pass, Channels sum, int pixel, int channel,
                               const global float *parameters, const global float *addend,
                               global float *output) {
    int index = pixel * pass->filter.out_channels + channel, remaining = pass->filter.out_channels - channel;
    if (pass->mask.used)
        sum += load_channels(parameters + pass->mask.bias + channel, remaining) +
               load_channels(parameters + pass->mask.weight + channel, remaining) *
                   addend[pass->mask.first + pixel];
    else if (addend)
        sum += load_channels(addend + index, remaining);
    if (pass->activation == ACTIVATION_LEAKY)
        sum = sum > 0 ? sum : sum * LEAKY_SLOPE;
    else if (pass->activation == ACTIVATION_TANH)
        sum = fast_tanh(sum);
    store_channels(sum, output + index, remaining);
}

INLINED void conv_finish(const ConvPass *pass, Channels sum, int x, int y, int channel,
                         const global float *parameters, const global float *addend, global float *output) {
    conv_finish_pixel(pass, sum, conv_out_pixel(pass, x, y), channel, parameters, addend, output);
}

#if GPU_SHAPE

/* Each work-item sums a square of this side. */
enum { CONV_ITEM_SIDE = 4, CONV_ITEM_COLUMNS = CONV_TILE_CHANNELS / CONV_ITEM_SIDE };

typedef struct {
    float patches[CONV_TILE_DEPTH][CONV_TILE_LONG + CONV_ITEM_SIDE]; /* padded against bank conflicts */
    float channels[CONV_TILE_DEPTH][CONV_TILE_CHANNELS];
} __attribute__((aligned(16))) ConvTiles;

/* Where this work-item's square starts: along the channels (x) and the long side (y). */
static inline int2 conv_item_corner(void) {
    int item = get_local_id(0);
    return (int2)(item % CONV_ITEM_COLUMNS, item / CONV_ITEM_COLUMNS) * (int)CONV_ITEM_SIDE;
}

/* Waits until the tiles are filled, adds their product, and waits until they may be filled again. */
static inline void conv_multiply_tiles(const local ConvTiles *tiles,
                                       float sums[CONV_ITEM_SIDE][CONV_ITEM_SIDE]) {
    int2 corner = conv_item_corner();
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < CONV_TILE_DEPTH; k++)
#pragma unroll
        for (int i = 0; i < CONV_ITEM_SIDE; i++)
#pragma unroll
            for (int j = 0; j < CONV_ITEM_SIDE; j++)
                sums[i][j] += tiles->patches[k][corner.y + i] * tiles->channels[k][corner.x + j];
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
