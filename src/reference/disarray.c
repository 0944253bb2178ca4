#include "reference/disarray.h"

#include "vision/disarray.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { CONTRAST = 3, COS_TWICE, SIN_TWICE, STRENGTH, CORNERS };
enum { MAX_PATCH_PIXELS = 9 * PATCH_MAX_PITCH_PX * PATCH_MAX_PITCH_PX };

typedef struct {
    int x, y;
} Point;

typedef struct {
    Field window, guide;
    const Ring *ring;
    PatchLattice lattice;
    int column, row;
    float x, y; /* the centre */
    Point pixels[MAX_PATCH_PIXELS];
    int count;
} Patch;

static uint32_t hash(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

static uint32_t hash_point(int x, int y, uint32_t seed) {
    return hash(hash((uint32_t)x + seed) + (uint32_t)y);
}

static float noise(uint32_t bits) {
    return (float)(bits & 0xffff) / 32768 - 1;
}

float reference_noise_at(int x, int y, uint32_t seed) {
    return noise(hash_point(x, y, seed));
}

Field reference_guide(Device *device, const ReferenceTexture *texture, const Ring *ring) {
    Field guide = field_create(device, texture->levels[0].width, texture->levels[0].height, GUIDE_CHANNELS);
    for (int i = 0; guide.values && i < guide.width * guide.height; i++) {
        int row = i / guide.width;
        float x = ((float)(i % guide.width) + 0.5F) * TEXTURE_CELL_PX;
        float y = ((float)row + 0.5F) * TEXTURE_CELL_PX;
        float eccentricity = reference_eccentricity(ring, x, y);
        float sigma = CORNERS_SIGMA_ECCENTRICITIES * eccentricity;
        Sample near = reference_texture_around(texture, x, y,
                                               GUIDE_SIGMA_PX + GUIDE_SIGMA_ECCENTRICITIES * eccentricity);
        Sample wide = reference_texture_around(texture, x, y, sigma);
        float tensor[3];
        for (int moment = XX; moment <= XY; moment++)
            tensor[moment] = near.at[FINE + moment] + near.at[COARSE + moment];
        float energy = tensor[XX] + tensor[YY] + GUIDE_ENERGY_FLOOR;
        float edge = (wide.at[COARSE + XX] + wide.at[COARSE + YY] + GUIDE_ENERGY_FLOOR) /
                     (wide.at[COARSE + MAGNITUDE] + GUIDE_ENERGY_FLOOR);
        float *cell = guide.values + i * GUIDE_CHANNELS;
        memcpy(cell, near.at, 3 * sizeof *cell);
        cell[CONTRAST] = hypotf(sqrtf(reference_variance(near)), GUIDE_CONTRAST_FLOOR);
        cell[COS_TWICE] = (tensor[XX] - tensor[YY]) / energy;
        cell[SIN_TWICE] = 2 * tensor[XY] / energy;
        cell[STRENGTH] = sqrtf(energy);
        cell[CORNERS] = 2 * (float)M_PI * powf(sigma / TEXTURE_CELL_PX / edge, 2) * wide.at[CORNER];
    }
    return guide;
}

static Point lattice_point(const Patch *patch, int column, int row) {
    int pitch = patch->lattice.pitch;
    uint32_t bits = hash_point(column, row, patch->lattice.seed);
    return (Point){column * pitch + (int)((0.5F + PATCH_JITTER_PITCHES * noise(bits)) * (float)pitch) -
                       patch->ring->left,
                   row * pitch + (int)((0.5F + PATCH_JITTER_PITCHES * noise(bits >> 16)) * (float)pitch) -
                       patch->ring->top};
}

/* Of equally near points, the first in reading order has the pixel. */
static bool owns(const Patch *patch, int x, int y) {
    int nearest = INT_MAX;
    bool is_own = false;
    for (int row = patch->row - 3; row <= patch->row + 3; row++)
        for (int column = patch->column - 3; column <= patch->column + 3; column++) {
            Point point = lattice_point(patch, column, row);
            int squared = (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y);
            if (squared < nearest) {
                nearest = squared;
                is_own = row == patch->row && column == patch->column;
            }
        }
    return is_own;
}

static bool is_real(const Ring *ring, int x, int y) {
    return x >= 0 && y >= 0 && x < ring->real_width && y < ring->real_height;
}

static void gather_pixels(Patch *patch, Point centre) {
    int reach = 3 * patch->lattice.pitch / 2;
    patch->count = 0;
    for (int y = centre.y - reach; y <= centre.y + reach; y++)
        for (int x = centre.x - reach; x <= centre.x + reach; x++)
            if (is_real(patch->ring, x, y) && owns(patch, x, y))
                patch->pixels[patch->count++] = (Point){x, y};
}

static Sample guide_near(const Patch *patch, float dx, float dy) {
    return field_bilinear(patch->guide, (patch->x + dx) / TEXTURE_CELL_PX, (patch->y + dy) / TEXTURE_CELL_PX);
}

static bool on_contour(const Patch *patch) {
    Sample here = guide_near(patch, 0, 0);
    float twice = atan2f(here.at[SIN_TWICE], here.at[COS_TWICE]);
    bool continues = false;
    for (int side = -1; side <= 1; side += 2) {
        bool coherent = true;
        Sample there = here;
        for (int halves = 0; halves <= 2; halves++) {
            float length =
                (float)(side * halves) / 2 * CONTOUR_LENGTH_ECCENTRICITIES * patch->lattice.eccentricity;
            there = guide_near(patch, -sinf(twice / 2) * length, cosf(twice / 2) * length);
            coherent &=
                there.at[COS_TWICE] * cosf(twice) + there.at[SIN_TWICE] * sinf(twice) > CONTOUR_COHERENCE;
        }
        continues |=
            coherent && fabsf(logf(there.at[STRENGTH] / here.at[STRENGTH])) < logf(CONTOUR_STRENGTH_RATIO);
    }
    return continues;
}

static float clutter(const Patch *patch) {
    float step = SPREAD_STEP_ECCENTRICITIES * patch->lattice.eccentricity;
    float sum = 0;
    float squares = 0;
    float samples = 0;
    for (int y = -SPREAD_STEPS; y <= SPREAD_STEPS; y++)
        for (int x = -SPREAD_STEPS; x <= SPREAD_STEPS; x++) {
            float strength = guide_near(patch, (float)x * step, (float)y * step).at[STRENGTH];
            sum += strength;
            squares += strength * strength;
            samples++;
        }
    return fminf(reference_ramp(guide_near(patch, 0, 0).at[CORNERS], CORNERS_FEW, CORNERS_MANY),
                 reference_ramp(sum * sum / (samples * squares), SPREAD_NARROW, SPREAD_WIDE));
}

/* The root mean square difference over the probes, in their mean contrast. */
static float mismatch(const Patch *patch, Point shift) {
    static const Point probes[MATCH_PROBES] = {{0, 0}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    float reach = MATCH_PROBE_PITCHES * (float)patch->lattice.pitch;
    float squares = 0;
    float contrast = 0;
    for (int i = 0; i < MATCH_PROBES; i++) {
        float x = (float)probes[i].x * reach;
        float y = (float)probes[i].y * reach;
        Sample a = guide_near(patch, x, y);
        Sample b = guide_near(patch, x + (float)shift.x, y + (float)shift.y);
        for (int channel = RED; channel <= BLUE; channel++)
            squares += powf(a.at[channel] - b.at[channel], 2);
        squares += powf(MATCH_CONTRAST_WEIGHT * (a.at[CONTRAST] - b.at[CONTRAST]), 2);
        squares += powf(MATCH_EDGE_WEIGHT * (a.at[STRENGTH] - b.at[STRENGTH]), 2);
        for (int channel = COS_TWICE; channel <= SIN_TWICE; channel++)
            squares += powf(
                MATCH_EDGE_WEIGHT * (a.at[channel] * a.at[STRENGTH] - b.at[channel] * b.at[STRENGTH]), 2);
        contrast += a.at[CONTRAST] / MATCH_PROBES;
    }
    return sqrtf(squares / MATCH_PROBES) / contrast;
}

/* Mean colour and contrast. NaN if the shift would reach outside the picture. */
static Sample pixel_tone(const Patch *patch, Point shift) {
    Sample mean = {{0}};
    for (int i = 0; i < patch->count; i++) {
        Point from = {patch->pixels[i].x + shift.x, patch->pixels[i].y + shift.y};
        if (!is_real(patch->ring, from.x, from.y))
            return (Sample){{NAN}};
        for (int channel = RED; channel <= BLUE; channel++) {
            float value = field_at(patch->window, from.x, from.y)[channel];
            mean.at[channel] += value / (float)patch->count;
            mean.at[SQUARES] += value * value / (float)(3 * patch->count);
        }
    }
    mean.at[CONTRAST] = hypotf(sqrtf(reference_variance(mean)), GUIDE_CONTRAST_FLOOR);
    return mean;
}

static bool tones_agree(Sample a, Sample b) {
    float squares = 0;
    for (int channel = RED; channel <= BLUE; channel++)
        squares += powf(a.at[channel] - b.at[channel], 2);
    return sqrtf(squares / 3) <= MATCH_COLOUR_CONTRASTS * fminf(a.at[CONTRAST], b.at[CONTRAST]) &&
           fabsf(logf(a.at[CONTRAST] / b.at[CONTRAST])) <= logf(MATCH_CONTRAST_RATIO);
}

static Point choose_shift(const Patch *patch) {
    const Point none = {0, 0};
    float tolerance = on_contour(patch) ? 0 : MATCH_TOLERANCE_CONTRASTS * clutter(patch);
    float outwards = atan2f(patch->y - patch->ring->gaze_y, patch->x - patch->ring->gaze_x);
    float narrowing = patch->ring->uniform > 0 ? 1 : SHIFT_TANGENTIAL_RATIO;
    uint32_t key = hash_point(patch->column, patch->row, ~patch->lattice.seed);
    for (uint32_t candidate = 0; tolerance > 0 && candidate < SHIFT_CANDIDATES; candidate++) {
        uint32_t bits = hash(key + candidate);
        float angle = atan2f(noise(bits >> 16), noise(bits));
        float late = (float)candidate / (SHIFT_CANDIDATES - 1);
        float reach = patch->lattice.eccentricity * ((1 - late) * SHIFT_FIRST_REACH_ECCENTRICITIES +
                                                     late * SHIFT_LAST_REACH_ECCENTRICITIES);
        float length = reach * hypotf(cosf(angle - outwards), sinf(angle - outwards) / narrowing) /
                       reference_eccentricity(patch->ring, patch->x, patch->y);
        Point shift = {(int)(reach * cosf(angle)), (int)(reach * sinf(angle))};
        if (length >= SHIFT_SHORTEST_ECCENTRICITIES && length <= SHIFT_LONGEST_ECCENTRICITIES &&
            (shift.x || shift.y) && mismatch(patch, shift) <= tolerance &&
            tones_agree(pixel_tone(patch, shift), pixel_tone(patch, none)))
            return shift;
    }
    return none;
}

static void paint_patch(Patch *patch, Field painted) {
    Point centre = lattice_point(patch, patch->column, patch->row);
    patch->x = (float)centre.x + 0.5F;
    patch->y = (float)centre.y + 0.5F;
    float eccentricity = reference_eccentricity(patch->ring, patch->x, patch->y);
    if (eccentricity < patch->lattice.inner || eccentricity >= patch->lattice.outer)
        return;
    gather_pixels(patch, centre);
    Point shift = choose_shift(patch);
    for (int i = 0; i < patch->count; i++) {
        Point at = patch->pixels[i];
        float *pixel = field_at(painted, at.x, at.y);
        memcpy(pixel, field_at(patch->window, at.x + shift.x, at.y + shift.y), 3 * sizeof *pixel);
        pixel[3] = (float)(shift.y * SHIFT_NAME_STRIDE + shift.x);
    }
}

Field reference_paint(Device *device, Field window, Field guide, const Ring *ring) {
    Field painted = field_create(device, window.width, window.height, window.channels);
    if (!painted.values)
        return painted;
    memcpy(painted.values, window.values, field_count(window) * sizeof(float));
    Patch patch = {.window = window, .guide = guide, .ring = ring};
    for (int size = 0; size < PATCH_SIZES; size++) {
        patch.lattice = disarray_lattice(ring, size);
        for (int i = 0; i < patch.lattice.columns * patch.lattice.rows; i++) {
            patch.column = patch.lattice.first_column + i % patch.lattice.columns;
            patch.row = patch.lattice.first_row + i / patch.lattice.columns;
            paint_patch(&patch, painted);
        }
    }
    return painted;
}

/* Along one axis, at `position` in the ring's picture. */
static float warp_shift(const Ring *ring, float position, int axis, float eccentricity) {
    enum { EXPONENT_BIAS = 127 };
    float pitch = fmaxf(ldexpf(WARP_PITCH_ECCENTRICITIES * eccentricity, ring->octave), WARP_MIN_PITCH_PX);
    int finer = ilogbf(pitch);
    float sum = 0;
    for (int octave = finer; octave <= finer + 1; octave++) {
        float at = ldexpf(position, ring->octave - octave);
        float share = at - floorf(at);
        share *= share * (3 - 2 * share);
        int stream = 2 * (octave + EXPONENT_BIAS) + axis;
        float value = (1 - share) * noise(hash_point((int)at, stream, ring->seed)) +
                      share * noise(hash_point((int)at + 1, stream, ring->seed));
        sum += value * (1 - fabsf(ldexpf(pitch, -finer) - 1 - (float)(octave - finer)));
    }
    return sum * WARP_PEAK_ECCENTRICITIES * eccentricity;
}

Field reference_warp(Device *device, Field painted, const Ring *ring) {
    Field warped = field_create(device, painted.width, painted.height, painted.channels);
    for (int row = 0; warped.values && row < warped.height; row++)
        for (int column = 0; column < warped.width; column++) {
            float x = (float)column + 0.5F;
            float y = (float)row + 0.5F;
            float eccentricity = reference_eccentricity(ring, x, y);
            x += warp_shift(ring, x + (float)ring->left, 0, eccentricity);
            y += warp_shift(ring, y + (float)ring->top, 1, eccentricity);
            Sample colour = field_bicubic(painted, x, y);
            for (int channel = RED; channel <= BLUE; channel++)
                field_at(warped, column, row)[channel] = reference_ramp(colour.at[channel], 0, 1);
            field_at(warped, column, row)[3] = field_at(painted, (int)floorf(x), (int)floorf(y))[3];
        }
    return warped;
}
