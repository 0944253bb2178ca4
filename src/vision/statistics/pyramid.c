#include "vision/statistics/pyramid.h"

#include "base/numbers.h"
#include "device/launch.h"

#include <math.h>

enum { LEAST_GAP_PX = 64 }; /* the wavelength of the coarsest filter */
enum { TONES_DEPTH = 1, BANDS_DEPTH = 4 };

static const float ORIENTATION_GAIN = 1.79F; /* the squared real parts of the lobes sum to one */

static size_t area_of(Extent extent) {
    return (size_t)extent.width * (size_t)extent.height;
}

static Grid grid_over(Extent extent) {
    return grid_2d(extent.width, extent.height);
}

/* The coarsest octave has a sample a cell, and its sides must suit the FFT too. */
Extent pyramid_padded(Extent picture) {
    return (Extent){CELL_PX * fft_length_from(divide_up(picture.width + LEAST_GAP_PX, CELL_PX)),
                    CELL_PX * fft_length_from(divide_up(picture.height + LEAST_GAP_PX, CELL_PX))};
}

/* Falls from one to zero as `octaves` goes from 0 to 1. */
static float falling(float octaves) {
    return octaves <= 0 ? 1 : octaves >= 1 ? 0 : cosf((float)M_PI_2 * octaves);
}

/* Radius 1 is the level's Nyquist limit. */
static cl_float4 radial_gains(float radius, bool is_pixel_level, float scale) {
    if (radius == 0)
        return is_pixel_level ? (cl_float4){{0, scale, 0, 0}} : (cl_float4){{scale, 0, 0, 0}};
    float octaves = log2f(radius);
    if (is_pixel_level)
        return (cl_float4){{scale * falling(-octaves), scale, 0, 0}};
    float lowpass = scale * falling(octaves + 1);
    float band = lowpass * falling(-octaves - 1);
    float parent = scale * falling(octaves + 2) * falling(-octaves - 2);
    float lobe = ORIENTATION_GAIN / (radius * radius * radius);
    return (cl_float4){{lowpass, band, band * lobe, parent * lobe}};
}

/* The gains also normalise the pair of transforms. */
static void write_gains(Device *device, PyramidLevel *level) {
    int width = level->shape.padded.width;
    int height = level->shape.padded.height;
    float scale = 1 / (float)(area_of(level->shape.padded) << 2 * level->shape.spectrum_halvings);
    cl_float4 *gains = device_host_alloc(device, area_of(level->shape.padded), sizeof *gains);
    for (int y = 0; gains && y < height; y++)
        for (int x = 0; x < width; x++) {
            float u = 2 * (float)(2 * x < width ? x : x - width) / (float)width;
            float v = 2 * (float)(2 * y < height ? y : y - height) / (float)height;
            gains[y * width + x] =
                radial_gains(sqrtf(u * u + v * v), level->shape.index == PIXEL_LEVEL, scale);
        }
    buffer_hand_over(device, &level->gains, gains, area_of(level->shape.padded) * sizeof *gains);
}

static void prepare_level(Device *device, PyramidLevel *level) {
    size_t samples = area_of(level->shape.padded);
    if (level->shape.index != PIXEL_LEVEL) {
        buffer_reserve(device, &level->bands, samples * sizeof(cl_float16));
        buffer_reserve(device, &level->magnitudes, samples * sizeof(cl_float4));
        buffer_reserve(device, &level->lowpass, samples * sizeof(cl_float));
    }
    buffer_reserve(device, &level->tones, samples * sizeof(cl_float4));
    write_gains(device, level);
    fft_plan(device, &level->fft, level->shape.padded);
    if (!device_ok(device))
        level->fft.size = (Extent){0}; /* so that the next plan tries again */
}

void pyramid_plan(Device *device, Pyramid *pyramid, Extent picture, int first_octave) {
    Extent padded = pyramid_padded(picture);
    pyramid->first_octave = first_octave;
    for (int index = first_octave; index < LEVELS; index++) {
        PyramidLevel *level = &pyramid->levels[index];
        int halvings = index == PIXEL_LEVEL ? first_octave : index;
        bool is_rescaled = level->shape.spectrum_halvings != halvings - first_octave;
        level->shape =
            (Level){index,
                    halvings,
                    halvings - first_octave,
                    {divide_up(picture.width, 1 << halvings), divide_up(picture.height, 1 << halvings)},
                    {padded.width >> halvings, padded.height >> halvings}};
        if (is_rescaled || level->fft.size.width != level->shape.padded.width ||
            level->fft.size.height != level->shape.padded.height)
            prepare_level(device, level);
    }
    buffer_reserve(device, &pyramid->spectrum, area_of(padded) * sizeof(cl_float4));
}

void pyramid_release(Pyramid *pyramid) {
    buffer_release(&pyramid->spectrum);
    for (PyramidLevel *level = pyramid->levels; level < pyramid->levels + LEVELS; level++) {
        fft_release(&level->fft);
        buffer_release(&level->gains);
        buffer_release(&level->tones);
        buffer_release(&level->bands);
        buffer_release(&level->lowpass);
        buffer_release(&level->magnitudes);
    }
}

void pyramid_begin(Device *device, Pyramid *pyramid, const Buffer *picture) {
    PyramidLevel *pixels = &pyramid->levels[PIXEL_LEVEL];
    LAUNCH(device, "statistics/pad", grid_over(pixels->shape.padded), MEMORY(picture),
           MEMORY(&pyramid->spectrum), STRUCT(pixels->shape));
    fft_forward(device, &pixels->fft, &pyramid->spectrum, TONES_DEPTH, pixels->shape.padded);
}

void pyramid_build_level(Device *device, Pyramid *pyramid, int index) {
    PyramidLevel *level = &pyramid->levels[index];
    LAUNCH(device, "statistics/filter", grid_over(level->shape.padded), MEMORY(&pyramid->spectrum),
           MEMORY(&level->gains), MEMORY(&level->tones), MEMORY(&level->bands), STRUCT(level->shape));
    fft_inverse(device, &level->fft, &level->tones, TONES_DEPTH, level->shape.picture);
    if (index == PIXEL_LEVEL)
        return;
    fft_inverse(device, &level->fft, &level->bands, BANDS_DEPTH, level->shape.picture);
    LAUNCH(device, "statistics/extract_partners", grid_over(level->shape.picture), MEMORY(&level->tones),
           MEMORY(&level->bands), MEMORY(&level->lowpass), MEMORY(&level->magnitudes), STRUCT(level->shape));
}

void pyramid_collect_level(Device *device, Pyramid *pyramid, int index) {
    PyramidLevel *level = &pyramid->levels[index];
    if (index != PIXEL_LEVEL)
        fft_forward(device, &level->fft, &level->bands, BANDS_DEPTH, level->shape.picture);
    fft_forward(device, &level->fft, &level->tones, TONES_DEPTH, level->shape.picture);
    LAUNCH(device, "statistics/filter_backward", grid_over(level->shape.padded), MEMORY(&pyramid->spectrum),
           MEMORY(&level->gains), MEMORY(&level->tones), MEMORY(&level->bands), STRUCT(level->shape));
}

void pyramid_finish_gradient(Device *device, Pyramid *pyramid, Buffer *gradient) {
    PyramidLevel *pixels = &pyramid->levels[PIXEL_LEVEL];
    fft_inverse(device, &pixels->fft, &pyramid->spectrum, TONES_DEPTH, pixels->shape.padded);
    buffer_reserve(device, gradient, area_of(pixels->shape.picture) * sizeof(cl_float4));
    LAUNCH(device, "statistics/pad_rows_backward", grid_linear((size_t)pixels->shape.padded.height),
           MEMORY(&pyramid->spectrum), STRUCT(pixels->shape));
    LAUNCH(device, "statistics/pad_backward", grid_over(pixels->shape.picture), MEMORY(&pyramid->spectrum),
           MEMORY(gradient), STRUCT(pixels->shape));
}
