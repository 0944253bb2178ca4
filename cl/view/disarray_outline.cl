/* A patch is the pixels nearest to one point of a jittered lattice. It is convex, so each row has one span.
 */

#define PATCH_SLACK_PX 2 /* a patch ends within a pitch and this much of its centre */
#define PATCH_MAX_ROWS (2 * (PATCH_MAX_PITCH_PX + PATCH_SLACK_PX) + 1)

/* In the window; every range is inclusive. */
typedef struct {
    int2 centre;
    int left, right, top, bottom;
    int first[PATCH_MAX_ROWS], last[PATCH_MAX_ROWS]; /* from the top row down */
} Patch;

/* The 24 points around one, which are all that can bound its patch. */
constant int8 NEIGHBOUR_COLUMNS[3] = {(int8)(-2, -1, 0, 1, 2, -2, -1, 0), (int8)(1, 2, -2, -1, 1, 2, -2, -1),
                                      (int8)(0, 1, 2, -2, -1, 0, 1, 2)};
constant int8 NEIGHBOUR_ROWS[3] = {(int8)(-2, -2, -2, -2, -2, -1, -1, -1), (int8)(-1, -1, 0, 0, 0, 0, 1, 1),
                                   (int8)(1, 1, 1, 2, 2, 2, 2, 2)};

/* Where eight lattice points lie in the window: x in the low half, y in the high. */
static inline int16 lattice_points(const PatchLattice *lattice, const Ring *ring, int8 column, int8 row) {
    uint8 bits = hash_points(column, row, lattice->seed);
    float16 jitter = 0.5f + PATCH_JITTER_PITCHES * (float16)(signed_noise(bits), signed_noise(bits >> 16));
    return (int16)(column, row) * lattice->pitch + convert_int16(jitter * (float)lattice->pitch) -
           (int16)((int8)ring->left, (int8)ring->top);
}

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
        int16 points = lattice_points(lattice, ring, column + NEIGHBOUR_COLUMNS[i], row + NEIGHBOUR_ROWS[i]);
        int8 comes_later = 5 * NEIGHBOUR_ROWS[i] + NEIGHBOUR_COLUMNS[i] > 0;
        nx[i] = convert_float8(points.lo - patch->centre.x);
        ny[i] = convert_float8(points.hi - patch->centre.y);
        bound[i] = nx[i] * nx[i] + ny[i] * ny[i] + (comes_later ? (float8)0.5f : (float8)-0.5f);
    }
    int reach = lattice->pitch + PATCH_SLACK_PX, count = 0;
    int last_row = LESSER(patch->centre.y + reach, ring->real_height - 1);
    patch->left = ring->real_width;
    patch->right = -1;
    for (int y = GREATER(patch->centre.y - reach, 0); y <= last_row; y++) {
        float8 leftwards = reach, rightwards = reach;
        for (int i = 0; i < 3; i++) {
            // A neighbour straight above or below leaves either endless room or none.
            float8 room =
                (bound[i] - 2 * (y - patch->centre.y) * ny[i]) / (2 * GREATER(nx[i], -nx[i]) + 1e-4f);
            rightwards = nx[i] >= 0 && room < rightwards ? room : rightwards;
            leftwards = nx[i] <= 0 && room < leftwards ? room : leftwards;
        }
        int first = GREATER(patch->centre.x - floor_int(least8(leftwards)), 0);
        int last = LESSER(patch->centre.x + floor_int(least8(rightwards)), ring->real_width - 1);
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

static inline bool patch_fits(const Patch *patch, const Ring *ring, int2 shift) {
    return patch->left + shift.x >= 0 && patch->right + shift.x < ring->real_width &&
           patch->top + shift.y >= 0 && patch->bottom + shift.y < ring->real_height;
}

/* Whether a line crosses the cells of the patch's bounding box, once shifted. */
static inline bool patch_has_line(global const float8 *guide, const Ring *ring, const Patch *patch,
                                  int2 shift, LineKind least) {
    int4 box = ((int4)(patch->left, patch->top, patch->right, patch->bottom) + shift.xyxy) / TEXTURE_CELL_PX;
    bool found = false;
    for (int row = box.y; row <= box.w; row++)
        for (int column = box.x; column <= box.z; column++)
            found |= is_line(guide, ring, (int2)(column, row), least);
    return found;
}

/* The mean colour, then the contrast, of exactly the pixels that a shift would bring. */
static float4 patch_tone(global const float4 *window, const Ring *ring, const Patch *patch, int2 shift) {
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
    float variance = sum3(squares / count - sum * sum) / 3;
    return (float4)(sum.xyz, sqrt(variance + GUIDE_CONTRAST_FLOOR * GUIDE_CONTRAST_FLOOR));
}
