/* The guide tells how each cell of a window looks at a glance:
 *
 *     s012  colour                      s3   contrast
 *     s45   doubled angle of the gradients, with their coherence as its length
 *     s6    strength of the gradients   s7   the kind of anchor that it lies on
 */

kernel void disarray_guide(global const float16 *map, TextureLayout layout, global float8 *guide, Ring ring) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= layout.columns[0] || row >= layout.rows[0])
        return;
    float x = (column + 0.5f) * TEXTURE_CELL_PX, y = (row + 0.5f) * TEXTURE_CELL_PX;
    float eccentricity = eccentricity_at(&ring, x, y);
    float16 near =
        texture_around(map, &layout, x, y, GUIDE_SIGMA_PX + GUIDE_SIGMA_ECCENTRICITIES * eccentricity);
    float3 orientation = orientation_of(near);
    guide[row * layout.columns[0] + column] =
        (float8)(near.s012, floored_contrast(near), orientation.xy, sqrt(orientation.z),
                 (float)anchor_kind(map, &layout, &ring, (int2)(column, row), eccentricity));
}

static inline bool is_line(global const float8 *guide, const Ring *ring, int2 cell, LineKind least) {
    return ((global const float *)(guide + cell.y * (ring->width / TEXTURE_CELL_PX) + cell.x))[7] >= least;
}

static inline float8 guide_at(global const float8 *guide, const Ring *ring, float2 at) {
    return bilinear8(guide, ring->width / TEXTURE_CELL_PX, ring->height / TEXTURE_CELL_PX,
                     at.x * (1.0f / TEXTURE_CELL_PX), at.y * (1.0f / TEXTURE_CELL_PX));
}

/* Whether an edge or line through `at` runs on for some way, in either direction. */
static bool on_contour(global const float8 *guide, const Ring *ring, float2 at, float eccentricity) {
    float8 here = guide_at(guide, ring, at);
    float coherence = sqrt(inner(here.s45, here.s45));
    if (coherence < CONTOUR_COHERENCE)
        return false;
    float2 doubled = here.s45 / coherence;
    float sine = root(0.5f - doubled.x / 2), cosine = root(0.5f + doubled.x / 2);
    float2 along =
        (float2)(doubled.y > 0 ? -sine : sine, cosine) * (CONTOUR_LENGTH_ECCENTRICITIES * eccentricity);
    for (int side = 0; side < 2; side++, along = -along) {
        float8 midway = guide_at(guide, ring, at + along / 2), end = guide_at(guide, ring, at + along);
        if (inner(midway.s45, doubled) > CONTOUR_COHERENCE && inner(end.s45, doubled) > CONTOUR_COHERENCE &&
            end.s6 * CONTOUR_STRENGTH_RATIO > here.s6 && here.s6 * CONTOUR_STRENGTH_RATIO > end.s6)
            return true;
    }
    return false;
}

/* About how many corners lie within crowding distance. */
static inline float corners_around(global const float16 *map, const TextureLayout *layout, float2 at,
                                   float eccentricity) {
    float sigma = CORNERS_SIGMA_ECCENTRICITIES * eccentricity, sigma_cells = sigma / TEXTURE_CELL_PX;
    float cells = LESSER(2 * M_PI_F * sigma_cells * sigma_cells, layout->columns[0] * layout->rows[0]);
    return cells * corner_count(texture_around(map, layout, at.x, at.y, sigma));
}

/* The share of the crowding zone that holds edges. */
static inline float spread_around(global const float8 *guide, const Ring *ring, float2 at,
                                  float eccentricity) {
    float sum = 0, squares = 0, samples = (2 * SPREAD_STEPS + 1) * (2 * SPREAD_STEPS + 1);
    for (int y = -SPREAD_STEPS; y <= SPREAD_STEPS; y++)
        for (int x = -SPREAD_STEPS; x <= SPREAD_STEPS; x++) {
            float2 there = at + (float2)(x, y) * (SPREAD_STEP_ECCENTRICITIES * eccentricity);
            bool is_inside =
                there.x >= 0 && there.y >= 0 && there.x < ring->real_width && there.y < ring->real_height;
            float strength = is_inside ? guide_at(guide, ring, there).s6 : 0;
            sum += strength;
            squares += strength * strength;
        }
    return sum * sum / (samples * squares + GUIDE_ENERGY_FLOOR);
}

typedef struct {
    float amount;  /* from 0 for a lone mark, figure or outline, which nothing crowds, to 1 amid text or
                      texture */
    bool is_word;  /* a mark that crowds itself */
    LineKind kept; /* the least line that it spares */
} Clutter;

static Clutter clutter_at(global const float16 *map, const TextureLayout *layout, global const float8 *guide,
                          const Ring *ring, float2 at, float eccentricity, uint key) {
    float corners = corners_around(map, layout, at, eccentricity),
          by_corners = ramp(corners, CORNERS_FEW, CORNERS_MANY);
    if (by_corners == 0)
        return (Clutter){0, false, LINE_EDGE};
    float farness = ramp(eccentricity * (1 << ring->octave), 0, WORD_FULL_PX);
    float word = ramp(corners * farness, WORD_FEW_CORNERS, WORD_MANY_CORNERS);
    float spread = spread_around(guide, ring, at, eccentricity);
    float by_spread = GREATER(ramp(spread, SPREAD_NARROW, SPREAD_WIDE), word);
    // A standing figure has as many corners as three letters, but its edges are mostly upright.
    float upright =
        orientation_of(texture_around(map, layout, at.x, at.y, FIGURE_SIGMA_ECCENTRICITIES * eccentricity)).x;
    float figure = ramp(upright, FIGURE_LEAST_UPRIGHT, FIGURE_UPRIGHT) *
                   (1 - ramp(spread, FIGURE_SPREAD, FIGURE_MOST_SPREAD));
    // In an outer ring a hairline is blurred, and may pass for an edge.
    bool crowds_edge = ring->octave == 0 && happens(key << 16, LINE_EDGE_CROWDED_CHANCE);
    LineKind kept = spread > SPREAD_DENSE ? LINE_LONG : crowds_edge ? LINE_HAIR : LINE_EDGE;
    return (Clutter){LESSER(by_corners, by_spread) * (1 - figure), word > 0, kept};
}

/* The squared difference between two places of the guide. */
static inline float guide_mismatch(float8 a, float8 b) {
    float4 tone = (a.lo - b.lo) * (float4)(1, 1, 1, MATCH_CONTRAST_WEIGHT);
    float4 edges = ((float4)(a.s45, 1, 0) * a.s6 - (float4)(b.s45, 1, 0) * b.s6) * MATCH_EDGE_WEIGHT;
    return sum4(tone * tone + edges * edges);
}

/* A tone is the mean colour of some pixels, then their contrast. */
static inline bool tones_agree(float4 a, float4 b) {
    float contrast = LESSER(a.w, b.w), slack = MATCH_COLOUR_CONTRASTS * contrast;
    return GREATER(a.w, b.w) <= MATCH_CONTRAST_RATIO * contrast &&
           sum3((a - b) * (a - b)) <= 3 * slack * slack;
}

/* Added to a pixel, whose fourth value then changes at each seam. */
static inline float4 shift_name(int2 shift) {
    return (float4)(0, 0, 0, shift.y * SHIFT_NAME_STRIDE + shift.x);
}
