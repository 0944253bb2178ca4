/* Each patch is replaced by a nearby one that looks coarsely the same, if there is one. */

constant float2 PROBE_PATTERN[MATCH_PROBES] = {(float2)(0, 0), (float2)(1, 1), (float2)(-1, -1),
                                               (float2)(1, -1), (float2)(-1, 1)};

#define NO_CHOICE ((int4)(SHIFT_CANDIDATES + SHIFT_SHORT_CANDIDATES, 0, 0, 0))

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
    float8 late = convert_float8(number) / (SHIFT_CANDIDATES - 1);
    bool is_short = first >= SHIFT_CANDIDATES;
    float8 reach = is_short ? SHIFT_SHORT_REACH_ECCENTRICITIES / (late * late * late)
                            : SHIFT_FIRST_REACH_ECCENTRICITIES +
                                  late * (SHIFT_LAST_REACH_ECCENTRICITIES - SHIFT_FIRST_REACH_ECCENTRICITIES);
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
    int8 allowed =
        length >= (is_short ? 0 : SHIFT_SHORTEST_ECCENTRICITIES) && length <= SHIFT_LONGEST_ECCENTRICITIES;
    return convert_int16((float16)(x, y)) & (int16)(allowed, allowed);
}

/* The guide is too blurred to tell whether a small mark falls inside a patch or just beside it, or to tell
 * two pale backgrounds apart next to dark text. So the tones of the pixels themselves must agree too.
 * Gives the number and the shift of the first of this member's candidates that fits. */
static int4 choose_shift(Team team, global const float4 *window, global const float8 *guide, const Ring *ring,
                         const PatchLattice *lattice, const Patch *patch, uint key, Clutter clutter) {
    float8 wanted[MATCH_PROBES];
    float tolerance = 0;
    for (int i = 0; i < MATCH_PROBES; i++) {
        wanted[i] = guide_at(guide, ring, probe_position(patch, lattice, i));
        tolerance += wanted[i].s3 * clutter.amount * (MATCH_TOLERANCE_CONTRASTS / MATCH_PROBES);
    }
    float allowed = tolerance * tolerance * MATCH_PROBES;
    float4 tone = patch_tone(window, ring, patch, 0);
    int shifts[16], candidates = SHIFT_CANDIDATES + (clutter.is_word ? SHIFT_SHORT_CANDIDATES : 0);
    for (int candidate = team.member; candidate < candidates; candidate += team.size) {
        if (candidate % 8 < team.size)
            vstore16(candidate_shifts(patch, lattice, ring, key, candidate & -8), 0, shifts);
        int2 shift = (int2)(shifts[candidate % 8], shifts[8 + candidate % 8]);
        if (!(shift.x | shift.y) || !patch_fits(patch, ring, shift))
            continue;
        float mismatch = 0;
        for (int i = 0; i < MATCH_PROBES && mismatch <= allowed; i++)
            mismatch += guide_mismatch(
                guide_at(guide, ring, probe_position(patch, lattice, i) + convert_float2(shift)), wanted[i]);
        if (mismatch <= allowed && !patch_has_line(guide, ring, patch, shift, clutter.kept) &&
            tones_agree(tone, patch_tone(window, ring, patch, shift)))
            return (int4)(candidate, shift, 0);
    }
    return NO_CHOICE;
}

/* In fine texture the least shift loses everything, so across the fovea's rim only some patches move. */
static inline float rim_chance(const Ring *ring, float2 at, float eccentricity) {
    float2 radial = at - (float2)(ring->gaze_x, ring->gaze_y);
    return ring->uniform > 0 ? 1 : eccentricity * eccentricity / inner(radial, radial);
}

/* As choose_shift. The patch is outlined unless it stays. */
INLINED int4 plan_patch(Team team, global const float4 *window, global const float16 *map,
                        const TextureLayout *layout, global const float8 *guide, const Ring *ring,
                        const PatchLattice *lattice, int2 place, Patch *patch) {
    if (place.x >= lattice->columns || place.y >= lattice->rows)
        return NO_CHOICE;
    int column = lattice->first_column + place.x, row = lattice->first_row + place.y;
    patch->centre = lattice_points(lattice, ring, column, row).s08;
    float2 centre = probe_position(patch, lattice, 0);
    float eccentricity = eccentricity_at(ring, centre.x, centre.y);
    uint key = hash_points(column, row, ~lattice->seed).s0;
    if (eccentricity < lattice->inner || eccentricity >= lattice->outer ||
        !happens(key, rim_chance(ring, centre, eccentricity)) ||
        on_contour(guide, ring, centre, lattice->eccentricity))
        return NO_CHOICE;
    Clutter clutter = clutter_at(map, layout, guide, ring, centre, lattice->eccentricity, key);
    if (clutter.amount == 0 || !outline_patch(patch, lattice, ring, column, row) ||
        patch_has_line(guide, ring, patch, 0, clutter.kept))
        return NO_CHOICE;
    return choose_shift(team, window, guide, ring, lattice, patch, key, clutter);
}

/* One team a patch, whose members share its candidates and then its columns. */
kernel void disarray_paint(global const float4 *window, global const float16 *map, TextureLayout layout,
                           global const float8 *guide, global float4 *painted, Ring ring,
                           PatchLattice lattice) {
    JOIN_TEAM(team, PATCH_TEAM);
    Patch patch;
    float16 choice = 0;
    int2 place = (int2)(get_global_id(0) / team.size, get_global_id(1));
    choice.s0123 =
        convert_float4(plan_patch(team, window, map, &layout, guide, &ring, &lattice, place, &patch));
    int2 shift = convert_int2(team_least(team, choice).s12);
    if (!(shift.x | shift.y))
        return;
    for (int y = patch.top; y <= patch.bottom; y++)
        for (int x = patch.first[y - patch.top] + team.member; x <= patch.last[y - patch.top]; x += team.size)
            painted[y * ring.width + x] =
                window[(y + shift.y) * ring.width + x + shift.x] + shift_name(shift);
}
