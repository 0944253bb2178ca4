/* Transforms of 32x32 real tiles, many channels at once.
 *
 * Along a row the frequencies are 4k + 1 sixty-fourths of a turn. So a real row folds into 16 complex values,
 * none of them its own mirror image, and convolution wraps around with a change of sign, which overlap-save
 * discards like any other wrapping. A column is two transforms of 16, for its even and odd frequencies.
 * Each stage is therefore 32 lines of 16 values.
 *
 * A work-group takes a block of channels (0) of one tile (1).
 */

#if GPU_SHAPE
#define SHARED local
#define FOURIER_KERNEL kernel __attribute__((reqd_work_group_size(FOURIER_GROUP, 1, 1)))
#define UNROLLED_ON_GPU _Pragma("unroll")
#define NEXT_STAGE() barrier(CLK_LOCAL_MEM_FENCE)
enum { LANES = FOURIER_GPU_LANES, ITEM_LANES = FOURIER_GPU_LANES, ITEM_LINES = 1 };
#else
#define SHARED private
#define FOURIER_KERNEL kernel
#define UNROLLED_ON_GPU _Pragma("nounroll")
#define NEXT_STAGE()
enum { LANES = CHANNEL_BLOCK, ITEM_LANES = 1, ITEM_LINES = FOURIER_SIDE };
#endif

enum { ROW_TWIST = 1, ODD_TWIST = 2 };

/* A tile between the two stages. */
typedef struct {
    Channels re[FOURIER_FREQUENCIES * ITEM_LANES], im[FOURIER_FREQUENCIES * ITEM_LANES];
} Stage;

static inline int own_lane(void) {
    return GPU_SHAPE ? get_local_id(0) % ITEM_LANES : 0;
}

static inline int own_line(int step) {
    return GPU_SHAPE ? get_local_id(0) / ITEM_LANES : step;
}

/* Rows are skewed, so that a column is spread over a GPU's banks and a CPU's cache sets. */
INLINED int stage_index(uint row, uint column) {
    return (row * FOURIER_HALF + (column + row) % FOURIER_HALF) * ITEM_LANES + own_lane();
}

INLINED Complex stage_load(const SHARED Stage *stage, int row, int column) {
    return complex_of(stage->re[stage_index(row, column)], stage->im[stage_index(row, column)]);
}

INLINED void stage_store(SHARED Stage *stage, int row, int column, Complex z) {
    stage->re[stage_index(row, column)] = z.x;
    stage->im[stage_index(row, column)] = z.y;
}

/* Two rows half a tile apart: their sum for the first half of the lines, their difference for the second. */
INLINED Complex stage_fold(const SHARED Stage *stage, int row, int column, int line) {
    return combined(stage_load(stage, row, column), line < FOURIER_HALF ? 1 : -1,
                    stage_load(stage, row + FOURIER_HALF, column));
}

/* The part of a tile's row that lies in the tensor: x from `start` up to `end`. */
typedef struct {
    int pixel; /* at x = 0 */
    int start, end;
} Span;

INLINED Span row_span(const FourierTiles *tiles, int row) {
    int tile = tiles->first_tile + get_group_id(1);
    int left = tiles->left + tile % tiles->across * tiles->step_x;
    int y = tiles->top + tile / tiles->across * tiles->step_y + row;
    int end = tiles->width - left < tiles->extent_x ? tiles->width - left : tiles->extent_x;
    bool inside = row < tiles->extent_y && y >= 0 && y < tiles->height;
    return (Span){tiles->pixel_first + tile * tiles->per_tile + left * tiles->per_x + y * tiles->per_y,
                  left < 0 ? -left : 0, inside ? end : 0};
}

/* Every access of a tile's tensor and spectra is far from the last, so a CPU cannot foresee them. */
INLINED void prefetch_next_line(const SpectrumLayout *layout, const global float *spectrum) {
    PREFETCH(spectrum + FOURIER_HALF * layout->frequency_step);
}

INLINED void prefetch_next_row(const FourierTiles *tiles, const global float *tensor, int pixel) {
    PREFETCH(tensor + (pixel + tiles->per_y) * tiles->pixel_channels);
}

INLINED void forward_row(const FourierTiles *tiles, const global float *tensor, int remaining, int row,
                         SHARED Stage *stage) {
    Span span = row_span(tiles, row);
    Channels values[FOURIER_SIDE];
    UNROLLED_ON_GPU
    for (int x = 0; x < FOURIER_SIDE; x++) {
        int pixel = span.pixel + x * tiles->per_x;
        values[x] = 0;
        if (x >= span.start && x < span.end && remaining > 0) {
            prefetch_next_row(tiles, tensor, pixel);
            values[x] = load_channels(tensor + pixel * tiles->pixel_channels, remaining);
        }
    }
    Complex z[FOURIER_HALF];
#pragma unroll
    for (int n = 0; n < FOURIER_HALF; n++)
        z[n] = complex_of(values[n], -values[n + FOURIER_HALF]);
    fft16(z, ROW_TWIST, 0);
#pragma unroll
    for (int k = 0; k < FOURIER_HALF; k++)
        stage_store(stage, row, k, z[k]);
}

INLINED void forward_column(const SHARED Stage *stage, int line, const SpectrumLayout *layout,
                            global float *spectra, int remaining) {
    Complex z[FOURIER_HALF];
#pragma unroll
    for (int n = 0; n < FOURIER_HALF; n++) {
        z[n] = stage_fold(stage, n, line % FOURIER_HALF, line);
        if (line >= FOURIER_HALF)
            z[n] = rotated(z[n], n * ODD_TWIST);
    }
    fft16(z, 0, 0);
    UNROLLED_ON_GPU
    for (int k = 0; k < FOURIER_HALF; k++) {
        global float *to = spectra + (line * FOURIER_HALF + k) * layout->frequency_step;
#pragma unroll
        for (int part = 0; part < FOURIER_MAX_PARTS; part++)
            if (part < layout->parts) {
                prefetch_next_line(layout, to + layout->offsets[part]);
                store_channels(layout->re[part] * z[k].x + layout->im[part] * z[k].y,
                               to + layout->offsets[part], remaining);
            }
    }
}

FOURIER_KERNEL void fourier_forward(FourierTiles tiles, const global float *tensor, SpectrumLayout layout,
                                    global float *spectra) {
    SHARED Stage stage;
    int channel = get_group_id(0) * LANES + own_lane(), remaining = tiles.channels - channel;
    spectra += matrix_index(&layout.matrices, get_group_id(1), channel);
    for (int step = 0; step < ITEM_LINES; step++)
        forward_row(&tiles, tensor + tiles.first_channel + channel, remaining, own_line(step), &stage);
    NEXT_STAGE();
    for (int step = 0; step < ITEM_LINES && remaining > 0; step++) {
        forward_column(&stage, own_line(step), &layout, spectra, remaining);
    }
}

/* Values stay swapped from here until the end of inverse_row. */
INLINED void inverse_column(const SpectrumLayout *layout, const global float *spectra, int remaining,
                            int line, SHARED Stage *stage) {
    Complex z[FOURIER_HALF];
    UNROLLED_ON_GPU
    for (int k = 0; k < FOURIER_HALF; k++) {
        const global float *from = spectra + (line * FOURIER_HALF + k) * layout->frequency_step;
        Complex sum = complex_of(0, 0);
#pragma unroll
        for (int part = 0; part < FOURIER_MAX_PARTS; part++)
            if (part < layout->parts) {
                prefetch_next_line(layout, from + layout->offsets[part]);
                Channels value = load_channels(from + layout->offsets[part], remaining);
                sum = complex_of(sum.x + layout->re[part] * value, sum.y + layout->im[part] * value);
            }
        z[k] = swapped(sum);
    }
    fft16(z, 0, 0);
#pragma unroll
    for (int n = 0; n < FOURIER_HALF; n++)
        if (line < FOURIER_HALF)
            stage_store(stage, n, line, z[n]);
        else
            stage_store(stage, FOURIER_HALF + n, line - FOURIER_HALF, rotated(z[n], n * ODD_TWIST));
}

INLINED void inverse_row(const SHARED Stage *stage, int row, Channels values[FOURIER_SIDE]) {
    Complex z[FOURIER_HALF];
#pragma unroll
    for (int k = 0; k < FOURIER_HALF; k++)
        z[k] = stage_fold(stage, row % FOURIER_HALF, k, row);
    fft16(z, 0, ROW_TWIST);
#pragma unroll
    for (int n = 0; n < FOURIER_HALF; n++) {
        values[n] = swapped(z[n]).x;
        values[n + FOURIER_HALF] = -swapped(z[n]).y;
    }
}

/* The transpose of fourier_forward, which is FOURIER_FREQUENCIES times its inverse; then the pass's bias and
 * epilogue. */
FOURIER_KERNEL void fourier_inverse(SpectrumLayout layout, const global float *spectra, FourierTiles tiles,
                                    ConvPass pass, const global float *parameters, const global float *addend,
                                    global float *output) {
    SHARED Stage stage;
    int channel = get_group_id(0) * LANES + own_lane(), remaining = tiles.channels - channel;
    spectra += matrix_index(&layout.matrices, get_group_id(1), channel);
    for (int step = 0; step < ITEM_LINES && remaining > 0; step++) {
        inverse_column(&layout, spectra, remaining, own_line(step), &stage);
    }
    NEXT_STAGE();
    for (int step = 0; step < ITEM_LINES && remaining > 0; step++) {
        Span span = row_span(&tiles, own_line(step));
        if (span.end <= 0)
            continue;
        Channels values[FOURIER_SIDE];
        inverse_row(&stage, own_line(step), values);
        int out = tiles.first_channel + channel;
        Channels bias = conv_bias(&pass.filter, parameters, out);
        UNROLLED_ON_GPU
        for (int x = 0; x < FOURIER_SIDE; x++)
            if (x < span.end) {
                int pixel = span.pixel + x * tiles.per_x;
                prefetch_next_row(&tiles, output + out, pixel);
                conv_finish_pixel(&pass, values[x] + bias, pixel, out, parameters, addend, output);
            }
    }
}
