#include "reference/disarray.h"

#include "base/numbers.h"
#include "vision/disarray.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_PATCH_PIXELS = 9 * PATCH_MAX_PITCH_PX * PATCH_MAX_PITCH_PX };

typedef struct {
    int x, y;
} Point;

typedef struct {
    Field window, guide;
    const ReferenceTexture *texture;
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

uint32_t reference_hash_at(int x, int y, uint32_t seed) {
    return hash(hash((uint32_t)x + seed) + (uint32_t)y);
}

static bool happens(uint32_t bits, float chance) {
    return (float)(bits >> 16) / 65536 < chance;
}

static float noise(uint32_t bits) {
    return (float)(bits & 0xffff) / 32768 - 1;
}

float reference_noise_at(int x, int y, uint32_t seed) {
    return noise(reference_hash_at(x, y, seed));
}

static Point lattice_point(const Patch *patch, int column, int row) {
    int pitch = patch->lattice.pitch;
    uint32_t bits = reference_hash_at(column, row, patch->lattice.seed);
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

static Sample texture_near(const Patch *patch, float sigma_eccentricities) {
    return reference_texture_around(patch->texture, patch->x, patch->y,
                                    sigma_eccentricities * patch->lattice.eccentricity);
}

static float corners(const Patch *patch) {
    float sigma_cells = CORNERS_SIGMA_ECCENTRICITIES * patch->lattice.eccentricity / TEXTURE_CELL_PX;
    return fminf(2 * (float)M_PI * sigma_cells * sigma_cells,
                 (float)(patch->guide.width * patch->guide.height)) *
           reference_corners(texture_near(patch, CORNERS_SIGMA_ECCENTRICITIES));
}

static float wordiness(const Patch *patch) {
    float farness = fminf(1, ldexpf(patch->lattice.eccentricity, patch->ring->octave) / WORD_FULL_PX);
    return reference_ramp(farness * corners(patch), WORD_FEW_CORNERS, WORD_MANY_CORNERS);
}

static float spread_around(const Patch *patch) {
    float step = SPREAD_STEP_ECCENTRICITIES * patch->lattice.eccentricity;
    float sum = 0;
    float squares = 0;
    float samples = 0;
    for (int y = -SPREAD_STEPS; y <= SPREAD_STEPS; y++)
        for (int x = -SPREAD_STEPS; x <= SPREAD_STEPS; x++) {
            bool is_inside = is_real(patch->ring, (int)floorf(patch->x + (float)x * step),
                                     (int)floorf(patch->y + (float)y * step));
            float strength = is_inside ? guide_near(patch, (float)x * step, (float)y * step).at[STRENGTH] : 0;
            sum += strength;
            squares += strength * strength;
            samples++;
        }
    return sum * sum / (samples * squares + GUIDE_ENERGY_FLOOR);
}

static float clutter(const Patch *patch) {
    float spread = spread_around(patch);
    float upright = reference_look(texture_near(patch, FIGURE_SIGMA_ECCENTRICITIES)).at[COS_TWICE];
    float figure = reference_ramp(upright, FIGURE_LEAST_UPRIGHT, FIGURE_UPRIGHT) *
                   reference_ramp(spread, FIGURE_MOST_SPREAD, FIGURE_SPREAD);
    return (1 - figure) * fminf(reference_ramp(corners(patch), CORNERS_FEW, CORNERS_MANY),
                                fmaxf(wordiness(patch), reference_ramp(spread, SPREAD_NARROW, SPREAD_WIDE)));
}

static LineKind least_line_kept(const Patch *patch, uint32_t key) {
    if (spread_around(patch) > SPREAD_DENSE)
        return LINE_LONG;
    return patch->ring->octave == 0 && happens(key << 16, LINE_EDGE_CROWDED_CHANCE) ? LINE_HAIR : LINE_EDGE;
}

/* Whether a line runs through any cell of the shifted patch's bounding box. */
static bool has_line(const Patch *patch, Point shift, LineKind kept) {
    Point low = {INT_MAX, INT_MAX};
    Point high = {-1, -1};
    for (int i = 0; i < patch->count; i++) {
        low = (Point){min_int(low.x, patch->pixels[i].x + shift.x),
                      min_int(low.y, patch->pixels[i].y + shift.y)};
        high = (Point){max_int(high.x, patch->pixels[i].x + shift.x),
                       max_int(high.y, patch->pixels[i].y + shift.y)};
    }
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++)
            if (field_at(patch->guide, x / TEXTURE_CELL_PX, y / TEXTURE_CELL_PX)[ON_LINE] >= (float)kept)
                return true;
    return false;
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

static float reach_of(uint32_t candidate) {
    float late = (float)candidate / (SHIFT_CANDIDATES - 1);
    return candidate < SHIFT_CANDIDATES
               ? (1 - late) * SHIFT_FIRST_REACH_ECCENTRICITIES + late * SHIFT_LAST_REACH_ECCENTRICITIES
               : SHIFT_SHORT_REACH_ECCENTRICITIES / powf(late, 3);
}

static Point choose_shift(const Patch *patch) {
    const Point none = {0, 0};
    uint32_t key = reference_hash_at(patch->column, patch->row, ~patch->lattice.seed);
    LineKind kept = least_line_kept(patch, key);
    float tolerance =
        on_contour(patch) || has_line(patch, none, kept) ? 0 : MATCH_TOLERANCE_CONTRASTS * clutter(patch);
    float outwards = atan2f(patch->y - patch->ring->gaze_y, patch->x - patch->ring->gaze_x);
    float narrowing = patch->ring->uniform > 0 ? 1 : SHIFT_TANGENTIAL_RATIO;
    float distance = hypotf(patch->x - patch->ring->gaze_x, patch->y - patch->ring->gaze_y);
    if (patch->ring->uniform == 0 &&
        !happens(key, powf(effective_eccentricity(distance, patch->ring->fovea) / distance, 2)))
        return none;
    uint32_t candidates = SHIFT_CANDIDATES + (wordiness(patch) > 0 ? SHIFT_SHORT_CANDIDATES : 0);
    for (uint32_t candidate = 0; tolerance > 0 && candidate < candidates; candidate++) {
        uint32_t bits = hash(key + candidate);
        float angle = atan2f(noise(bits >> 16), noise(bits));
        float reach = patch->lattice.eccentricity * reach_of(candidate);
        float length = reach * hypotf(cosf(angle - outwards), sinf(angle - outwards) / narrowing) /
                       reference_eccentricity(patch->ring, patch->x, patch->y);
        Point shift = {(int)(reach * cosf(angle)), (int)(reach * sinf(angle))};
        if ((length >= SHIFT_SHORTEST_ECCENTRICITIES || candidate >= SHIFT_CANDIDATES) &&
            length <= SHIFT_LONGEST_ECCENTRICITIES && (shift.x || shift.y) &&
            mismatch(patch, shift) <= tolerance &&
            tones_agree(pixel_tone(patch, shift), pixel_tone(patch, none)) && !has_line(patch, shift, kept))
            return shift;
    }
    return none;
}

static void copy_pixel(Field from, Field to, Point at, Point shift) {
    float *pixel = field_at(to, at.x, at.y);
    memcpy(pixel, field_at(from, at.x + shift.x, at.y + shift.y), 4 * sizeof *pixel);
    pixel[3] += (float)(shift.y * SHIFT_NAME_STRIDE + shift.x);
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
    for (int i = 0; (shift.x || shift.y) && i < patch->count; i++)
        copy_pixel(patch->window, painted, patch->pixels[i], shift);
}

Field reference_paint(Device *device, Field window, const ReferenceTexture *texture, Field guide,
                      const Ring *ring) {
    Field painted = field_create(device, window.width, window.height, window.channels);
    if (!painted.values)
        return painted;
    memcpy(painted.values, window.values, field_count(window) * sizeof(float));
    Patch patch = {.window = window, .guide = guide, .texture = texture, .ring = ring};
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

static float small_print_chance(Field cells, Field guide, const Ring *ring, Point cell) {
    Sample sum = {{0}};
    for (int y = max_int(0, cell.y - 1); y <= min_int(cells.height - 1, cell.y + 1); y++)
        for (int x = max_int(0, cell.x - CELL_REACH); x <= min_int(cells.width - 1, cell.x + CELL_REACH); x++)
            for (int i = 0; i < TEXTURE_CHANNELS; i++)
                sum.at[i] += field_at(cells, x, y)[i] * (float)(field_at(guide, x, y)[ON_LINE] == LINE_NONE);
    float eccentricity = reference_eccentricity(ring, ((float)cell.x + 0.5F) * TEXTURE_CELL_PX,
                                                ((float)cell.y + 0.5F) * TEXTURE_CELL_PX);
    float levelness = ring->octave < CELL_STREAK_OCTAVE ? 0 : fmaxf(0, -reference_look(sum).at[COS_TWICE]);
    return reference_ramp(eccentricity, CELL_ONSET_PX, CELL_FULL_PX) *
           reference_ramp(reference_corners(sum) * (1 + CELL_STREAK_GAIN * levelness), CELL_CORNERS_FEW,
                          CELL_CORNERS_MANY) *
           (float)(field_at(guide, cell.x, cell.y)[ON_LINE] == LINE_NONE);
}

static Sample cell_tone(Field cells, Point cell) {
    return reference_look(field_bilinear(cells, (float)cell.x + 0.5F, (float)cell.y + 0.5F));
}

/* In pixels. */
static Point cell_shift(Field cells, Field guide, const Ring *ring, Point cell) {
    uint32_t key =
        reference_hash_at(cell.x + ring->left / TEXTURE_CELL_PX, cell.y + ring->top / TEXTURE_CELL_PX,
                          ring->seed + (uint32_t)ring->octave + 1);
    bool moves = happens(key, small_print_chance(cells, guide, ring, cell));
    for (uint32_t candidate = 0; moves && candidate < CELL_CANDIDATES; candidate++) {
        uint32_t bits = hash(key + candidate);
        int across = (1 + (int)(bits & 0xff) % CELL_REACH) * (bits & 0x100 ? 1 : -1);
        int down =
            candidate < CELL_ROW_CANDIDATES ? 0 : (int)(bits >> 16) % (2 * CELL_REACH - 1) - CELL_REACH + 1;
        Point other = {cell.x + across, cell.y + down};
        if (is_real(ring, (other.x + 1) * TEXTURE_CELL_PX - 1, (other.y + 1) * TEXTURE_CELL_PX - 1) &&
            field_at(guide, other.x, other.y)[ON_LINE] == LINE_NONE &&
            tones_agree(cell_tone(cells, cell), cell_tone(cells, other)))
            return (Point){across * TEXTURE_CELL_PX, down * TEXTURE_CELL_PX};
    }
    return (Point){0, 0};
}

Field reference_mix_cells(Device *device, Field window, Field cells, Field guide, const Ring *ring) {
    Field mixed = field_create(device, window.width, window.height, window.channels);
    for (int y = 0; mixed.values && y < window.height; y += TEXTURE_CELL_PX)
        for (int x = 0; x < window.width; x += TEXTURE_CELL_PX) {
            Point shift = cell_shift(cells, guide, ring, (Point){x / TEXTURE_CELL_PX, y / TEXTURE_CELL_PX});
            for (int i = 0; i < TEXTURE_CELL_PX * TEXTURE_CELL_PX; i++)
                copy_pixel(window, mixed, (Point){x + i % TEXTURE_CELL_PX, y + i / TEXTURE_CELL_PX}, shift);
        }
    return mixed;
}
