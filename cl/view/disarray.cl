/* Each small patch is replaced by a nearby one that looks coarsely the same. */
#ifndef TOL
#define TOL 0.32f
#endif
#ifndef CRATIO
#define CRATIO 1.5f
#endif
#ifndef ORI
#define ORI 0.0f
#endif
#ifndef CW
#define CW 1.5f
#endif
#ifndef GS
#define GS 0.025f
#endif
#ifndef FAR
#define FAR 0.28f
#endif
#ifndef NEAR
#define NEAR 0.11f
#endif
#ifndef NC
#define NC 32
#endif
#ifndef COH
#define COH 2.0f
#endif
#ifndef CL
#define CL 0.08f
#endif
#ifndef ISO
#define ISO 0.0f
#endif
#ifndef ISO0
#define ISO0 0.0f
#endif
#define GUIDE_SIGMA_PER_ECCENTRICITY GS
#define CONTRAST_FLOOR 0.01f
#define CONTRAST_WEIGHT CW /* relative to one colour channel */
#define TOLERANCE_CONTRASTS TOL
#define MAX_CONTRAST_RATIO CRATIO
#define CANDIDATES NC
#define LONGEST_SHIFT_PER_ECCENTRICITY FAR
#define SHORTEST_SHIFT_PER_ECCENTRICITY NEAR
#define TANGENTIAL_SHIFT_RATIO 0.6f /* crowding reaches farther radially */
#define RADIAL_STEPS 4.0f
#define JITTER_PITCHES 0.3f
#define PROBES 5
#define PROBE_REACH_PITCHES 0.4f

/* How a place looks at a glance: colour, contrast, then the doubled angle of its gradients with their
 * coherence as its length, and their strength. */
kernel void disarray_guide(global const float16 *map, TextureLayout layout, global float8 *guide, Ring ring) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= layout.columns[0] || row >= layout.rows[0])
        return;
    float x = (column + 0.5f) * TEXTURE_CELL_PX, y = (row + 0.5f) * TEXTURE_CELL_PX;
    float16 texture =
        texture_around(map, &layout, x, y, GUIDE_SIGMA_PER_ECCENTRICITY * eccentricity_at(&ring, x, y));
    float contrast = sqrt(texture_variance(texture) + CONTRAST_FLOOR * CONTRAST_FLOOR);
    float energy = texture.s8 + texture.s9 + 1e-6f;
    guide[row * layout.columns[0] + column] =
        (float8)(texture.s012, contrast, (texture.s8 - texture.s9) / energy, 2 * texture.sa / energy,
                 sqrt(energy), 0);
}

static inline float8 guide_at(global const float8 *guide, const Ring *ring, float2 at) {
    return bilinear8(guide, ring->width / TEXTURE_CELL_PX, ring->height / TEXTURE_CELL_PX,
                     at.x * (1.0f / TEXTURE_CELL_PX), at.y * (1.0f / TEXTURE_CELL_PX));
}

/* The pixels nearest to one jittered lattice point. Such a set is convex, so each row has one span. */
typedef struct {
    int2 centre;
    int left, right, top, bottom;                                              /* inclusive, in the window */
    short first[2 * PATCH_MAX_PITCH_PX + 5], last[2 * PATCH_MAX_PITCH_PX + 5]; /* from the top row down */
} Patch;

static inline void jitter_points(const PatchLattice *lattice, int8 column, int8 row, int8 *x, int8 *y) {
    uint8 bits = hash_points(column, row, lattice->seed);
    *x = column * lattice->pitch +
         convert_int8((0.5f + JITTER_PITCHES * signed_noise(bits)) * (float)lattice->pitch);
    *y = row * lattice->pitch +
         convert_int8((0.5f + JITTER_PITCHES * signed_noise(bits >> 16)) * (float)lattice->pitch);
}

constant int8 NEIGHBOUR_COLUMNS[3] = {(int8)(-2, -1, 0, 1, 2, -2, -1, 0), (int8)(1, 2, -2, -1, 1, 2, -2, -1),
                                      (int8)(0, 1, 2, -2, -1, 0, 1, 2)};
constant int8 NEIGHBOUR_ROWS[3] = {(int8)(-2, -2, -2, -2, -2, -1, -1, -1), (int8)(-1, -1, 0, 0, 0, 0, 1, 1),
                                   (int8)(1, 1, 1, 2, 2, 2, 2, 2)};

static inline float least8(float8 v) {
    float4 four = LESSER(v.lo, v.hi);
    float2 two = LESSER(four.lo, four.hi);
    return LESSER(two.x, two.y);
}

/* Offset p from the centre is nearer to it than to a neighbour at n if 2 p.n < n.n. All of these are whole
 * numbers, so half a unit settles ties, and no pixel has two patches. False if no pixel is in the picture. */
static bool outline_patch(Patch *patch, const PatchLattice *lattice, const Ring *ring, int column, int row) {
    float8 nx[3], ny[3], bound[3];
    for (int i = 0; i < 3; i++) {
        int8 x, y;
        jitter_points(lattice, column + NEIGHBOUR_COLUMNS[i], row + NEIGHBOUR_ROWS[i], &x, &y);
        nx[i] = convert_float8(x - ring->left - patch->centre.x);
        ny[i] = convert_float8(y - ring->top - patch->centre.y);
        int8 wins_ties = 5 * NEIGHBOUR_ROWS[i] + NEIGHBOUR_COLUMNS[i] > 0;
        bound[i] = nx[i] * nx[i] + ny[i] * ny[i] + (wins_ties ? (float8)0.5f : (float8)-0.5f);
    }
    int reach = lattice->pitch + 2, count = 0;
    patch->left = ring->real_width;
    patch->right = -1;
    for (int y = GREATER(patch->centre.y - reach, 0);
         y <= LESSER(patch->centre.y + reach, ring->real_height - 1); y++) {
        float8 leftwards = reach, rightwards = reach;
        for (int i = 0; i < 3; i++) {
            float8 room =
                (bound[i] - 2 * (y - patch->centre.y) * ny[i]) / (2 * GREATER(nx[i], -nx[i]) + 1e-6f);
            rightwards = nx[i] >= 0 && room < rightwards ? room : rightwards;
            leftwards = nx[i] <= 0 && room < leftwards ? room : leftwards;
        }
        int first = patch->centre.x - floor_int(least8(leftwards)),
            last = patch->centre.x + floor_int(least8(rightwards));
        first = WITHIN(first, 0, ring->real_width);
        last = WITHIN(last, -1, ring->real_width - 1);
        if (first > last && count == 0)
            continue;
        if (count == 0)
            patch->top = y;
        patch->first[count] = first;
        patch->last[count++] = last;
        if (first <= last) {
            patch->bottom = y;
            patch->left = LESSER(patch->left, first);
            patch->right = GREATER(patch->right, last);
        }
    }
    return count > 0;
}

/* The standard deviation of exactly the pixels that a shift would bring. */
static float patch_contrast(global const float4 *window, const Ring *ring, const Patch *patch, int2 shift) {
    float4 sum = 0, squares = 0;
    int count = 0;
    for (int y = patch->top; y <= patch->bottom; y++) {
        global const float4 *row = window + (y + shift.y) * ring->width + shift.x;
        for (int x = patch->first[y - patch->top]; x <= patch->last[y - patch->top]; x++, count++) {
            sum += row[x];
            squares += row[x] * row[x];
        }
    }
    sum /= count;
    return sqrt(sum3(squares / count - sum * sum) / 3 + CONTRAST_FLOOR * CONTRAST_FLOOR);
}

constant float2 PROBE_PATTERN[PROBES] = {(float2)(0, 0), (float2)(1, 1), (float2)(-1, -1), (float2)(1, -1),
                                         (float2)(-1, 1)};

static inline float2 probe_position(const Patch *patch, const PatchLattice *lattice, int probe) {
    return convert_float2(patch->centre) + 0.5f +
           PROBE_PATTERN[probe] * (PROBE_REACH_PITCHES * lattice->pitch);
}

static inline float2 unit(float2 v) {
    return v / sqrt(v.x * v.x + v.y * v.y + 1e-12f);
}

/* In coarse steps, so that a small move of the gaze leaves most patches their candidates. */
static float2 radial_direction(const Patch *patch, const Ring *ring) {
    float2 outwards =
        RADIAL_STEPS * unit(convert_float2(patch->centre) - (float2)(ring->gaze_x, ring->gaze_y));
    return unit((float2)(floor_int(outwards.x + 0.5f), floor_int(outwards.y + 0.5f)));
}

static bool on_contour(global const float8 *guide, const Ring *ring, float2 at, float8 here, float reach) {
    float coherence = sqrt(here.s4 * here.s4 + here.s5 * here.s5);
    if (coherence < COH)
        return false;
    float2 doubled = here.s45 / coherence;
    float2 along = (float2)(doubled.y > 0 ? -root(0.5f - doubled.x / 2) : root(0.5f - doubled.x / 2),
                            root(0.5f + doubled.x / 2));
    for (int side = -1; side <= 1; side += 2) {
        float8 half_way = guide_at(guide, ring, at + along * (side * reach / 2));
        float8 there = guide_at(guide, ring, at + along * (side * reach));
        if (there.s4 * doubled.x + there.s5 * doubled.y > COH &&
            half_way.s4 * doubled.x + half_way.s5 * doubled.y > COH && there.s6 > here.s6 / 2 &&
            here.s6 > there.s6 / 2)
            return true;
    }
    return false;
}

static int2 choose_shift(global const float4 *window, global const float8 *guide, const Ring *ring,
                         const PatchLattice *lattice, const Patch *patch, int column, int row) {
    float8 wanted[PROBES];
    float tolerance = 0;
    for (int i = 0; i < PROBES; i++) {
        wanted[i] = guide_at(guide, ring, probe_position(patch, lattice, i));
        tolerance += wanted[i].s3 * (TOLERANCE_CONTRASTS / PROBES);
    }
    if (on_contour(guide, ring, probe_position(patch, lattice, 0), wanted[0], CL * lattice->eccentricity))
        return 0;
    if (ISO > 0) {
        float sum = 0, squares = 0;
        for (int y = -2; y <= 2; y++)
            for (int x = -2; x <= 2; x++) {
                float e = guide_at(guide, ring,
                                   probe_position(patch, lattice, 0) +
                                       (float2)(x, y) * (0.07f * lattice->eccentricity))
                              .s6;
                sum += e;
                squares += e * e;
            }
        tolerance *= ramp(sum * sum / (25 * squares), ISO0, ISO);
    }
    float allowed = tolerance * tolerance * (4 * PROBES), contrast = patch_contrast(window, ring, patch, 0);
    float2 radial = radial_direction(patch, ring),
           tangential = TANGENTIAL_SHIFT_RATIO * (float2)(-radial.y, radial.x);
    uint key = hash_points(column, row, ~lattice->seed).s0;
    for (int candidate = 0; candidate < CANDIDATES; candidate++) {
        uint8 bits = hash8(key + candidate);
        float2 direction = unit((float2)(signed_noise(bits).s0, signed_noise(bits >> 16).s0));
        float reach =
            LONGEST_SHIFT_PER_ECCENTRICITY +
            (SHORTEST_SHIFT_PER_ECCENTRICITY - LONGEST_SHIFT_PER_ECCENTRICITY) * candidate / (CANDIDATES - 1);
        int2 shift =
            convert_int2((direction.x * radial + direction.y * tangential) * (reach * lattice->eccentricity));
        if (patch->left + shift.x < 0 || patch->right + shift.x >= ring->real_width ||
            patch->top + shift.y < 0 || patch->bottom + shift.y >= ring->real_height)
            continue;
        float mismatch = 0;
        for (int i = 0; i < PROBES && mismatch <= allowed; i++) {
            float8 seen = guide_at(guide, ring, probe_position(patch, lattice, i) + convert_float2(shift));
            float4 difference = (seen.lo - wanted[i].lo) * (float4)(1, 1, 1, CONTRAST_WEIGHT);
            float4 turn =
                ((float4)(seen.s45, 1, 0) * seen.s6 - (float4)(wanted[i].s45, 1, 0) * wanted[i].s6) * ORI;
            mismatch += sum4(difference * difference + turn * turn);
        }
        if (mismatch > allowed)
            continue;
        float brought = patch_contrast(window, ring, patch, shift);
        if (brought <= contrast * MAX_CONTRAST_RATIO && contrast <= brought * MAX_CONTRAST_RATIO)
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
    int8 x, y;
    jitter_points(&lattice, column, row, &x, &y);
    Patch patch;
    patch.centre = (int2)(x.s0 - ring.left, y.s0 - ring.top);
    float eccentricity = eccentricity_at(&ring, patch.centre.x + 0.5f, patch.centre.y + 0.5f);
    if (eccentricity < lattice.inner || eccentricity >= lattice.outer ||
        !outline_patch(&patch, &lattice, &ring, column, row))
        return;
    int2 shift = choose_shift(window, guide, &ring, &lattice, &patch, column, row);
    float4 name = (float4)(0, 0, 0, shift.y * 1024 + shift.x);
    for (int y = patch.top; y <= patch.bottom; y++)
        for (int x = patch.first[y - patch.top]; x <= patch.last[y - patch.top]; x++)
            painted[y * ring.width + x] = window[(y + shift.y) * ring.width + x + shift.x] + name;
}
