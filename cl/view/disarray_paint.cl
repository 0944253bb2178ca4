/* Each patch is replaced by a nearby one that looks coarsely the same, if there is one. */

constant float2 PROBE_PATTERN[MATCH_PROBES] = {(float2)(0, 0), (float2)(1, 1), (float2)(-1, -1),
                                               (float2)(1, -1), (float2)(-1, 1)};

static inline float2 probe_position(const Patch *patch, const PatchLattice *lattice, int probe) {
    return convert_float2(patch->centre) + 0.5f +
           PROBE_PATTERN[probe] * (MATCH_PROBE_PITCHES * lattice->pitch);
}

/* Eight of a patch's candidate shifts, which grow shorter; zero for those outside the crowding zone. Only
 * that test depends on the gaze, so a small move of the gaze changes few choices. */
static inline int16 candidate_shifts(const Patch *patch, const PatchLattice *lattice, const Ring *ring,
                                     uint key, int first) {
    int8 number = first + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint8 bits = hash8(key + as_uint8(number));
    float8 x = signed_noise(bits), y = signed_noise(bits >> 16);
    float8 reach =
        SHIFT_FIRST_REACH_ECCENTRICITIES +
        convert_float8(number) *
            ((SHIFT_LAST_REACH_ECCENTRICITIES - SHIFT_FIRST_REACH_ECCENTRICITIES) / (SHIFT_CANDIDATES - 1));
    reach *= lattice->eccentricity / sqrt(x * x + y * y + 1e-12f);
    x *= reach;
    y *= reach;

    float2 centre = probe_position(patch, lattice, 0), radial = centre - (float2)(ring->gaze_x, ring->gaze_y);
    // With no gaze there is no radius, and the zone is round.
    if (ring->uniform > 0)
        radial = (float2)(1, 0);
    radial /= sqrt(inner(radial, radial)) * eccentricity_at(ring, centre.x, centre.y);
    float8 outwards = x * radial.x + y * radial.y,
           around = (y * radial.x - x * radial.y) / (ring->uniform > 0 ? 1 : SHIFT_TANGENTIAL_RATIO);
    float8 length = sqrt(outwards * outwards + around * around);
    int8 allowed = length >= SHIFT_SHORTEST_ECCENTRICITIES && length <= SHIFT_LONGEST_ECCENTRICITIES;
    return convert_int16((float16)(x, y)) & (int16)(allowed, allowed);
}

/* The guide is too blurred to tell whether a small mark falls inside a patch or just beside it, or to tell
 * two pale backgrounds apart next to dark text. The pixels themselves can. */
static inline bool tones_agree(float4 a, float4 b) {
    float contrast = LESSER(a.w, b.w);
    return GREATER(a.w, b.w) <= MATCH_CONTRAST_RATIO * contrast &&
           sqrt(sum3((a - b) * (a - b)) / 3) <= MATCH_COLOUR_CONTRASTS * contrast;
}

static int2 choose_shift(global const float4 *window, global const float8 *guide, const Ring *ring,
                         const PatchLattice *lattice, const Patch *patch, uint key) {
    float2 centre = probe_position(patch, lattice, 0);
    float clutter = clutter_at(guide, ring, centre, lattice->eccentricity);
    if (clutter == 0 || on_contour(guide, ring, centre, lattice->eccentricity))
        return 0;
    float8 wanted[MATCH_PROBES];
    float tolerance = 0;
    for (int i = 0; i < MATCH_PROBES; i++) {
        wanted[i] = guide_at(guide, ring, probe_position(patch, lattice, i));
        tolerance += wanted[i].s3 * clutter * (MATCH_TOLERANCE_CONTRASTS / MATCH_PROBES);
    }
    float allowed = tolerance * tolerance * MATCH_PROBES;
    float4 tone = patch_tone(window, ring, patch, 0);
    int shifts[16];
    for (int candidate = 0; candidate < SHIFT_CANDIDATES; candidate++) {
        if (candidate % 8 == 0)
            vstore16(candidate_shifts(patch, lattice, ring, key, candidate), 0, shifts);
        int2 shift = (int2)(shifts[candidate % 8], shifts[8 + candidate % 8]);
        if (!(shift.x | shift.y) || !patch_fits(patch, ring, shift))
            continue;
        float mismatch = 0;
        for (int i = 0; i < MATCH_PROBES && mismatch <= allowed; i++)
            mismatch += guide_mismatch(
                guide_at(guide, ring, probe_position(patch, lattice, i) + convert_float2(shift)), wanted[i]);
        if (mismatch <= allowed && tones_agree(tone, patch_tone(window, ring, patch, shift)))
            return shift;
    }
    return 0;
}

/* One work-item a patch. The fourth value of a pixel names its shift, which shows the seams. */
kernel void disarray_paint(global const float4 *window, global const float8 *guide, global float4 *painted,
                           Ring ring, PatchLattice lattice) {
    if (get_global_id(0) >= lattice.columns || get_global_id(1) >= lattice.rows)
        return;
    int column = lattice.first_column + get_global_id(0), row = lattice.first_row + get_global_id(1);
    Patch patch;
    patch.centre = lattice_points(&lattice, &ring, column, row).s08;
    float eccentricity = eccentricity_at(&ring, patch.centre.x + 0.5f, patch.centre.y + 0.5f);
    if (eccentricity < lattice.inner || eccentricity >= lattice.outer ||
        !outline_patch(&patch, &lattice, &ring, column, row))
        return;
    int2 shift =
        choose_shift(window, guide, &ring, &lattice, &patch, hash_points(column, row, ~lattice.seed).s0);
    float4 name = (float4)(0, 0, 0, shift.y * SHIFT_NAME_STRIDE + shift.x);
    for (int y = patch.top; y <= patch.bottom; y++)
        for (int x = patch.first[y - patch.top]; x <= patch.last[y - patch.top]; x++)
            painted[y * ring.width + x] = window[(y + shift.y) * ring.width + x + shift.x] + name;
}
