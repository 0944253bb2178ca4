/* The guide tells how each cell of a window looks at a glance:
 *
 *     s012  colour     s3  contrast     s45  doubled angle of the gradients, with their coherence as its
 * length s6    strength of the gradients   s7   about how many corners lie within crowding distance
 */

kernel void disarray_guide(global const float16 *map, TextureLayout layout, global float8 *guide, Ring ring) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= layout.columns[0] || row >= layout.rows[0])
        return;
    float x = (column + 0.5f) * TEXTURE_CELL_PX, y = (row + 0.5f) * TEXTURE_CELL_PX;
    float eccentricity = eccentricity_at(&ring, x, y);
    float16 near =
        texture_around(map, &layout, x, y, GUIDE_SIGMA_PX + GUIDE_SIGMA_ECCENTRICITIES * eccentricity);
    float contrast = sqrt(texture_variance(near) + GUIDE_CONTRAST_FLOOR * GUIDE_CONTRAST_FLOOR);
    // At the coarse scale alone, a line of small text would pass for a contour.
    float3 tensor = near.s456 + near.s89a;
    float energy = tensor.x + tensor.y + GUIDE_ENERGY_FLOOR;

    // Mean energy over mean magnitude is the height of the edges, however much blank space lies between them.
    float sigma = CORNERS_SIGMA_ECCENTRICITIES * eccentricity;
    float16 wide = texture_around(map, &layout, x, y, sigma);
    float edge = (wide.s8 + wide.s9 + GUIDE_ENERGY_FLOOR) / (wide.sb + GUIDE_ENERGY_FLOOR);
    float cells = 2 * M_PI_F * sigma * sigma / (TEXTURE_CELL_PX * TEXTURE_CELL_PX);
    guide[row * layout.columns[0] + column] =
        (float8)(near.s012, contrast, (tensor.x - tensor.y) / energy, 2 * tensor.z / energy, sqrt(energy),
                 cells * wide.sf / (edge * edge));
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

/* From 0 for a lone mark or a simple outline, which nothing crowds, to 1 amid text or texture. */
static float clutter_at(global const float8 *guide, const Ring *ring, float2 at, float eccentricity) {
    float by_corners = ramp(guide_at(guide, ring, at).s7, CORNERS_FEW, CORNERS_MANY);
    if (by_corners == 0)
        return 0;
    float sum = 0, squares = 0, samples = (2 * SPREAD_STEPS + 1) * (2 * SPREAD_STEPS + 1);
    for (int y = -SPREAD_STEPS; y <= SPREAD_STEPS; y++)
        for (int x = -SPREAD_STEPS; x <= SPREAD_STEPS; x++) {
            float strength =
                guide_at(guide, ring, at + (float2)(x, y) * (SPREAD_STEP_ECCENTRICITIES * eccentricity)).s6;
            sum += strength;
            squares += strength * strength;
        }
    float by_spread = ramp(sum * sum / (samples * squares), SPREAD_NARROW, SPREAD_WIDE);
    return LESSER(by_corners, by_spread);
}

/* The squared difference between two places of the guide. */
static inline float guide_mismatch(float8 a, float8 b) {
    float4 tone = (a.lo - b.lo) * (float4)(1, 1, 1, MATCH_CONTRAST_WEIGHT);
    float4 edges = ((float4)(a.s45, 1, 0) * a.s6 - (float4)(b.s45, 1, 0) * b.s6) * MATCH_EDGE_WEIGHT;
    return sum4(tone * tone + edges * edges);
}
