#include "reference/fourier.h"

#include "vision/statistics/fft.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 100 };

static void transform_lines(Device *device, double complex *values, int length, int stride, int lines,
                            int line_stride, int sign) {
    double complex *roots = device_host_alloc(device, 2 * (size_t)length, sizeof *roots);
    if (!roots)
        return;
    double complex *line = roots + length;
    for (int k = 0; k < length; k++)
        roots[k] = cexp(sign * 2 * M_PI * k / length * I);
    for (int n = 0; n < lines; n++) {
        for (int k = 0; 2 * k <= length; k++) { /* outputs k and -k differ only in the sign of the sines */
            double complex cosines = 0;
            double complex sines = 0;
            for (int j = 0, turn = 0; j < length; j++) {
                cosines += values[n * line_stride + j * stride] * creal(roots[turn]);
                sines += values[n * line_stride + j * stride] * cimag(roots[turn]);
                turn += turn + k < length ? k : k - length; /* j k modulo the length */
            }
            line[k] = cosines + I * sines;
            line[k ? length - k : 0] = cosines - I * sines;
        }
        for (int k = 0; k < length; k++)
            values[n * line_stride + k * stride] = line[k];
    }
    free(roots);
}

void reference_dft(Device *device, double complex *values, Extent size, int sign) {
    transform_lines(device, values, size.width, 1, size.height, size.width, sign);
    transform_lines(device, values, size.height, size.width, size.width, 1, sign);
}

/* `map` has `planes` interleaved complex numbers at each place. */
static void transform_planes(Device *device, float complex *map, Extent size, int planes, int sign) {
    int area = size.width * size.height;
    double complex *plane = device_host_alloc(device, (size_t)area, sizeof *plane);
    for (int p = 0; plane && p < planes; p++) {
        for (int i = 0; i < area; i++)
            plane[i] = map[i * planes + p];
        reference_dft(device, plane, size, sign);
        for (int i = 0; i < area; i++)
            map[i * planes + p] = (float complex)plane[i];
    }
    free(plane);
}

static void clear_unused(float complex *map, Extent size, int planes, Extent used) {
    for (int i = 0; i < size.width * size.height * planes; i++)
        if (i / planes % size.width >= used.width || i / planes / size.width >= used.height)
            map[i] = 0;
}

static double transform_error(Device *device, Random *random, Extent size, int depth, bool inverse) {
    Extent used;
    used.width = 1 + random_below(random, size.width);
    used.height = 1 + random_below(random, size.height);
    int planes = 2 * depth;
    size_t floats = 2 * (size_t)(size.width * size.height * planes);
    Buffer map = {0};
    Fft fft = {0};
    float complex *expected = (float complex *)random_values(device, random, &map, floats);
    float complex *actual = device_host_alloc(device, floats, sizeof(float));
    fft_plan(device, &fft, size);
    (inverse ? fft_inverse : fft_forward)(device, &fft, &map, depth, used);
    buffer_read(device, &map, actual, floats * sizeof(float));
    double error = INFINITY;
    if (device_ok(device)) {
        if (inverse) {
            transform_planes(device, expected, size, planes, 1);
            clear_unused(expected, size, planes, used);
            clear_unused(actual, size, planes, used);
        } else {
            clear_unused(expected, size, planes, used);
            transform_planes(device, expected, size, planes, -1);
        }
        error = relative_error((float *)actual, (float *)expected, floats);
    }
    free(expected);
    free(actual);
    fft_release(&fft);
    buffer_release(&map);
    return error;
}

static Extent random_size(Random *random) {
    int width = fft_length_from(random_below(random, LONGEST_SIDE));
    return (Extent){width, fft_length_from(random_below(random, LONGEST_SIDE))};
}

/* Both depths, and rows too long for a GPU's local memory. */
static double worst_of_all_kinds(Device *device, Random *random, bool inverse) {
    Extent strip = {fft_length_from(FFT_LOCAL_LENGTH + 1), FFT_ABREAST};
    double worst = transform_error(device, random, random_size(random), 1, inverse);
    worst = fmax(worst, transform_error(device, random, random_size(random), FFT_ABREAST, inverse));
    return fmax(worst, transform_error(device, random, strip, 1, inverse));
}

static double check_forward(Device *device, Random *random) {
    return worst_of_all_kinds(device, random, false);
}

static double check_inverse(Device *device, Random *random) {
    return worst_of_all_kinds(device, random, true);
}

const KernelCheck fft_checks[] = {
    {"forward FFT", check_forward, 2e-6, false},
    {"inverse FFT", check_inverse, 2e-6, false},
    {0},
};
