/* Twins of the kernels of cl/view/ttm.cl. */
#include "base/numbers.h"
#include "cl/statistics/layout.h"
#include "models/ttm_synthesis.h"
#include "reference/disarray.h"
#include "reference/field.h"
#include "reference/pyramid.h"
#include "reference/ttm_checks.h"

#include <math.h>
#include <stdlib.h>

enum { RGB = 3, PIXEL_FLOATS = 4, PALETTE_FLOATS = 16 };

static Field random_field(Device *device, Random *random, Buffer *buffer, Extent size, int channels,
                          float low, float high) {
    Field field = field_create(device, size.width, size.height, channels);
    if (field.values)
        random_fill(random, field.values, field_count(field), low, high);
    buffer_write(device, buffer, field.values, field_count(field) * sizeof(float));
    return field;
}

static float resampled(Field from, Resampling r, int x, int y, int channel) {
    double width = fmaxf(1, r.step);
    double centre_x = r.left + (x + 0.5) * r.step - 0.5;
    double centre_y = r.top + (y + 0.5) * r.step - 0.5;
    double sum = 0;
    for (int row = (int)floor(centre_y - 2 * width); row < centre_y + 2 * width; row++)
        for (int column = (int)floor(centre_x - 2 * width); column < centre_x + 2 * width; column++)
            sum += reference_cubic((float)((row - centre_y) / width)) *
                   reference_cubic((float)((column - centre_x) / width)) *
                   field_at(from, column < r.from_width ? column : r.from_width - 1, row)[channel];
    return reference_ramp((float)(sum / (width * width)), 0, 1);
}

static double check_resampling(Device *device, Random *random) {
    Buffer source = {0};
    Buffer result = {0};
    Field from = random_field(device, random, &source, (Extent){40, 29}, PIXEL_FLOATS, 0, 1);
    Field expected = field_create(device, 13, 11, PIXEL_FLOATS);
    double error = 0;
    for (int halvings = -1; halvings <= 2; halvings++) {
        Resampling r = {37,
                        from.height,
                        from.width,
                        expected.width,
                        expected.height,
                        (float)random_below(random, 5),
                        -2,
                        ldexpf(1, halvings)};
        synthesis_resample(device, &source, &result, r);
        for (int i = 0; device_ok(device) && i < (int)field_count(expected); i++)
            expected.values[i] =
                resampled(from, r, i / PIXEL_FLOATS % r.width, i / PIXEL_FLOATS / r.width, i % PIXEL_FLOATS);
        error += buffer_error(device, &result, expected.values, field_count(expected));
    }
    free(from.values);
    free(expected.values);
    buffer_release(&source);
    buffer_release(&result);
    return error;
}

/* The canvas reaches from the fovea to the next ring out. */
typedef struct {
    Ring ring;
    Canvas canvas;
    Synthesis synthesis;
    Field picture, original, outer, gradient, averages, palette, ranges;
} Case;

static Case case_open(Device *device, Random *random) {
    Case t = {.ring = {.left = 16,
                       .top = 32,
                       .width = 432,
                       .height = 16,
                       .real_width = 427,
                       .real_height = 13,
                       .gaze_x = random_between(random, 0, 9),
                       .fovea = 40,
                       .seed = (unsigned)random_bits(random)}};
    t.canvas = synthesis_canvas(&t.ring, random_below(random, 3));
    Extent size = {t.canvas.width, t.canvas.height};
    Extent cells = {t.canvas.columns, t.canvas.rows};
    Synthesis *s = &t.synthesis;
    t.picture = random_field(device, random, &s->picture, size, PIXEL_FLOATS, 0, 1);
    t.original = random_field(device, random, &s->original, size, PIXEL_FLOATS, 0, 1);
    t.outer = random_field(device, random, &s->outer, size, PIXEL_FLOATS, 0, 1);
    t.gradient = random_field(device, random, &s->gradient, size, PIXEL_FLOATS, -1, 1);
    t.averages = random_field(device, random, &s->averages, size, 2 * PIXEL_FLOATS, 0.1F, 1);
    t.palette = random_field(device, random, &s->palette, cells, PALETTE_FLOATS, 0.2F, 0.8F);
    t.ranges = random_field(device, random, &s->ranges, cells, 2 * PIXEL_FLOATS, -0.5F, -0.1F);
    return t;
}

/* Compares the picture's colours with the twin's, and frees everything. */
static double case_close(Device *device, Case *t) {
    Field actual = field_read(device, &t->synthesis.picture, t->canvas.width, t->canvas.height, PIXEL_FLOATS);
    for (size_t i = RGB; device_ok(device) && i < field_count(actual); i += PIXEL_FLOATS)
        actual.values[i] = t->picture.values[i];
    double error = device_ok(device) ? field_error(actual, t->picture) : INFINITY;
    Field fields[] = {actual,      t->picture,  t->original, t->outer,
                      t->gradient, t->averages, t->palette,  t->ranges};
    for (int i = 0; i < COUNT_OF(fields); i++)
        free(fields[i].values);
    synthesis_release(&t->synthesis);
    return error;
}

typedef struct {
    float distance, freedom, tie;
    Sample palette;
    const float *range;
} Place;

static float eased(float value, float start, float end) {
    float t = reference_ramp(value, start, end);
    return 3 * t * t - 2 * t * t * t;
}

static Place place_at(const Case *t, int x, int y) {
    float centre_x = (float)x + 0.5F;
    float centre_y = (float)y + 0.5F;
    float cells = t->canvas.pixel_cells;
    float distance = hypotf(centre_x * t->canvas.pixel_px - t->ring.gaze_x,
                            centre_y * t->canvas.pixel_px - t->ring.gaze_y);
    return (Place){
        distance, eased(distance, t->ring.fovea, (1 + TTM_RIM_FOVEAS) * t->ring.fovea + 1),
        eased(effective_eccentricity(distance, t->ring.fovea), TTM_TIE_START_PX, RING_SWITCH_START_PX),
        field_bilinear(t->palette, centre_x * cells, centre_y * cells),
        field_at(t->ranges, (int)(centre_x * cells), (int)(centre_y * cells))};
}

static void confine(float *rgb, const float *range) {
    double excess[RGB];
    for (int k = 0; k < RGB; k++) {
        double colour = reference_opponent(rgb, k);
        excess[k] = colour - fmin(fmax(colour, range[k]), -range[PIXEL_FLOATS + k]);
    }
    for (int c = 0; c < RGB; c++) {
        float unit[RGB] = {0.5F, 0.5F, 0.5F};
        unit[c] += 1;
        for (int k = 0; k < RGB; k++)
            rgb[c] -= (float)(RGB * excess[k] * reference_opponent(unit, k));
        rgb[c] = reference_ramp(rgb[c], 0, 1);
    }
}

static void start_pixel(Case *t, Start start, int x, int y) {
    Place place = place_at(t, x, y);
    float *rgb = field_at(t->picture, x, y);
    int pixel_px = (int)t->canvas.pixel_px;
    float noise = reference_noise_at(x + t->ring.left / pixel_px, y + t->ring.top / pixel_px, t->ring.seed);
    for (int c = 0; c < RGB; c++) {
        if (start.is_first)
            rgb[c] = place.palette.at[c] / place.palette.at[RGB];
        rgb[c] += start.noise * noise * place.palette.at[PIXEL_FLOATS + c];
        if (start.is_tied)
            rgb[c] += (field_at(t->outer, x, y)[c] - rgb[c]) * place.tie;
    }
    confine(rgb, place.range);
    for (int c = 0; c < RGB; c++)
        rgb[c] += (field_at(t->original, x, y)[c] - rgb[c]) * (1 - place.freedom);
}

static double check_start(Device *device, Random *random) {
    double error = 0;
    for (int is_first = 0; is_first <= 1; is_first++) {
        Case t = case_open(device, random);
        Start start = {is_first, !is_first, 0.3F};
        synthesis_start(device, &t.synthesis, t.ring, t.canvas, start);
        for (int i = 0; device_ok(device) && i < t.canvas.width * t.canvas.height; i++)
            start_pixel(&t, start, i % t.canvas.width, i / t.canvas.width);
        error += case_close(device, &t);
    }
    return error;
}

static void step_pixel(Case *t, Descent descent, int x, int y) {
    Place place = place_at(t, x, y);
    float freedom = place.freedom * (descent.is_tied ? 1 - place.tie : 1);
    if (freedom == 0)
        return;
    float *rgb = field_at(t->picture, x, y);
    float pace = freedom * (1 + descent.fineness_gain * place.palette.at[PIXEL_FLOATS + RGB]);
    float gradient[RGB];
    for (int c = 0; c < RGB; c++)
        gradient[c] = (4 * field_at(t->gradient, x, y)[c] + field_at(t->gradient, x - 1, y)[c] +
                       field_at(t->gradient, x + 1, y)[c] + field_at(t->gradient, x, y - 1)[c] +
                       field_at(t->gradient, x, y + 1)[c]) /
                      8;
    for (int k = 0; k < RGB; k++) {
        const float *axis = &place.palette.at[PIXEL_FLOATS * (size_t)(k + 1)];
        float *mean = field_at(t->averages, x, y) + k;
        float *variance = mean + PIXEL_FLOATS;
        float slope = gradient[0] * axis[0] + gradient[1] * axis[1] + gradient[2] * axis[2];
        *mean += (slope - *mean) * descent.mean_share;
        *variance += (slope * slope - *variance) * descent.variance_share;
        float step = (*mean + (slope - *mean) * descent.mean_share) / sqrtf(*variance + TTM_VARIANCE_FLOOR);
        for (int c = 0; c < RGB; c++)
            rgb[c] -= pace * (k ? descent.colour_rate : descent.rate) * step * axis[c];
    }
    confine(rgb, place.range);
}

/* The second step shows that the first stored its averages. */
static double check_steps(Device *device, Random *random) {
    Case t = case_open(device, random);
    for (int is_tied = 0; is_tied <= 1; is_tied++) {
        Descent descent = {0.2F, 0.1F, 0.3F, 0.4F, 0.5F, is_tied};
        synthesis_step(device, &t.synthesis, t.ring, t.canvas, descent);
        for (int i = 0; device_ok(device) && i < t.canvas.width * t.canvas.height; i++)
            step_pixel(&t, descent, i % t.canvas.width, i / t.canvas.width);
    }
    return case_close(device, &t);
}

const KernelCheck synthesis_checks[] = {
    {"bicubic resampling", check_resampling, 1e-5, false},
    {"start of a synthesis stage", check_start, 1e-4, false},
    {"steps of a synthesis", check_steps, 1e-4, false},
    {0},
};
