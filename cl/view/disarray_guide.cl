/* The guide tells how each cell of a window looks at a glance:
 *
 *     s012  colour                      s3   contrast
 *     s45   doubled angle of the gradients, with their coherence as its length
 *     s6    strength of the gradients   s7   the kind of horizontal or vertical line that it lies on
 */

static inline float floored_contrast(float16 texture) {
    return sqrt(texture_variance(texture) + GUIDE_CONTRAST_FLOOR * GUIDE_CONTRAST_FLOOR);
}

/* The doubled angle, then the energy. At the coarse scale alone, small text would pass for a contour. */
static inline float3 orientation_of(float16 texture) {
    float3 tensor = texture.s456 + texture.s89a;
    float energy = tensor.x + tensor.y + GUIDE_ENERGY_FLOOR;
    return (float3)((tensor.x - tensor.y) / energy, 2 * tensor.z / energy, energy);
}

/* About how many corners there are in a sum of cells. The texture map counts each at two scales. */
static inline float corner_count(float16 texture) {
    // Mean energy over mean magnitude is the height of the edges, however much blank space lies between them.
    float edge = orientation_of(texture).z / (texture.s7 + texture.sb + GUIDE_ENERGY_FLOOR);
    return texture.sf / (2 * edge * edge);
}

/* A cell's fine gradient energy along a line that runs by `step`, and across it. */
static inline float2 line_energy(global const float16 *map, const TextureLayout *layout, int2 cell,
                                 int2 step) {
    float2 energy = map[WITHIN(cell.y, 0, layout->rows[0] - 1) * layout->columns[0] +
                        WITHIN(cell.x, 0, layout->columns[0] - 1)]
                        .s45;
    return step.x ? energy : energy.yx;
}

/* For how many cells an even edge or line runs on from this one, which may be its corner. */
static inline int line_run(global const float16 *map, const TextureLayout *layout, int2 cell, int2 step,
                           int enough) {
    float last = line_energy(map, layout, cell, step).y, ratio = LINE_CORNER_ENERGY_RATIO;
    int run = 0;
    for (; run < enough; run++, ratio = LINE_ENERGY_RATIO) {
        float2 next = line_energy(map, layout, cell + (run + 1) * step, step);
        if (next.y < LINE_ENERGY_FLOOR || next.x > LINE_STRAY_ENERGY * next.y || next.y > ratio * last ||
            last > ratio * next.y)
            break;
        last = next.y;
    }
    return run;
}

/* A line is longer than the strokes of letters that are crowded here. A hairline is seldom a letter's, and
 * may be shorter. */
static inline LineKind line_kind(global const float16 *map, const TextureLayout *layout, int2 cell,
                                 float eccentricity, float least_px) {
    float16 own = map[cell.y * layout->columns[0] + cell.x];
    float length = GREATER(LINE_LENGTH_ECCENTRICITIES * eccentricity, least_px);
    bool is_hair = own.s4 + own.s5 > own.s8 + own.s9;
    int shortest = (is_hair ? least_px : length) / TEXTURE_CELL_PX;
    int enough = GREATER(LINE_LONG_ECCENTRICITIES * eccentricity, least_px) / TEXTURE_CELL_PX, longest = 0;
#pragma unroll
    for (int axis = 0; axis < 2; axis++) {
        int2 step = (int2)(1 - axis, axis);
        int run = line_run(map, layout, cell, step, enough);
        run += line_run(map, layout, cell, -step, enough - run);
        longest = GREATER(longest, run);
    }
    return longest == enough ? LINE_LONG : longest < shortest ? LINE_NONE : is_hair ? LINE_HAIR : LINE_EDGE;
}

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
                 (float)line_kind(map, &layout, (int2)(column, row), eccentricity,
                                  LINE_SHORTEST_PX(ring.octave)));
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
