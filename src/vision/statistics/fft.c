#include "vision/statistics/fft.h"

#include "base/numbers.h"
#include "device/launch.h"

#include <math.h>

/* Enough to balance the load, and few enough for the scratch lines to stay in cache. */
enum { CPU_GROUPS_PER_UNIT = 4, GPU_GROUPS_PER_UNIT = 8 };

static bool has_only_small_factors(int length) {
    while (length % fft_radix(length) == 0)
        length /= fft_radix(length);
    return length == 1;
}

int fft_length_from(int least) {
    int length = round_up(max_int(least, 1), FFT_ABREAST);
    while (!has_only_small_factors(length))
        length += FFT_ABREAST;
    return length;
}

/* Reverses the digits of `index`, whose most significant one has the radix of the first pass. */
static int starting_position(int index, int length) {
    int position = 0;
    for (int span = 1; span < length;) {
        int radix = fft_radix(length / span);
        position += index / (length / (span * radix)) % radix * span;
        span *= radix;
    }
    return position;
}

static void write_table(Device *device, Buffer *table, int length) {
    FftEntry *entries = device_host_alloc(device, (size_t)length, sizeof *entries);
    for (int k = 0; entries && k < length; k++) {
        double angle = -2 * M_PI * k / length;
        entries[k] = (FftEntry){(float)cos(angle), (float)sin(angle), starting_position(k, length)};
    }
    buffer_hand_over(device, table, entries, (size_t)length * sizeof *entries);
}

void fft_plan(Device *device, Fft *fft, Extent size) {
    fft->size = size;
    write_table(device, &fft->row_table, size.width);
    write_table(device, &fft->column_table, size.height);
}

void fft_release(Fft *fft) {
    buffer_release(&fft->row_table);
    buffer_release(&fft->column_table);
    buffer_release(&fft->scratch);
}

/* Only the first `used` elements of each line matter in space; all of them do in frequency. */
static void transform(Device *device, Fft *fft, Buffer *map, const Buffer *table, FftLines lines, int used) {
    lines.inputs = lines.inverse ? lines.length : used;
    lines.outputs = lines.inverse ? used : lines.length;
    int parts = team_size(device, FFT_ABREAST);
    int groups = lines.count * parts;
    if (!device->gpu_shape || lines.length > FFT_LOCAL_LENGTH) {
        int per_unit = device->gpu_shape ? GPU_GROUPS_PER_UNIT : CPU_GROUPS_PER_UNIT;
        groups = min_int(groups, device->info.compute_units * per_unit);
        buffer_reserve(device, &fft->scratch,
                       (size_t)groups * (size_t)(lines.length * FFT_ABREAST / parts) * sizeof(cl_float4));
    }
    LAUNCH(device, "statistics/fft", grid_groups(groups, 1, 1, team_size(device, FFT_GPU_GROUP), 1),
           MEMORY(map), MEMORY(&fft->scratch), MEMORY(table), STRUCT(lines));
}

/* At depth 1, four rows go abreast. */
static void transform_rows(Device *device, Fft *fft, Buffer *map, int depth, Extent used, bool inverse) {
    FftLines rows = {.length = fft->size.width,
                     .count = divide_up(used.height * depth, FFT_ABREAST),
                     .line_stride = fft->size.width * FFT_ABREAST,
                     .element_stride = depth,
                     .lane_stride = depth == 1 ? fft->size.width : 1,
                     .inverse = inverse};
    transform(device, fft, map, &fft->row_table, rows, used.width);
}

static void transform_columns(Device *device, Fft *fft, Buffer *map, int depth, Extent used, bool inverse) {
    FftLines columns = {.length = fft->size.height,
                        .count = fft->size.width * depth / FFT_ABREAST,
                        .line_stride = FFT_ABREAST,
                        .element_stride = fft->size.width * depth,
                        .lane_stride = 1,
                        .inverse = inverse};
    transform(device, fft, map, &fft->column_table, columns, used.height);
}

void fft_forward(Device *device, Fft *fft, Buffer *map, int depth, Extent used) {
    transform_rows(device, fft, map, depth, used, false);
    transform_columns(device, fft, map, depth, used, false);
}

void fft_inverse(Device *device, Fft *fft, Buffer *map, int depth, Extent used) {
    transform_columns(device, fft, map, depth, used, true);
    transform_rows(device, fft, map, depth, used, true);
}
