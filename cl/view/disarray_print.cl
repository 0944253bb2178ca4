/* Patches grow with eccentricity until one holds a whole small word. So first, wherever corners are as dense
 * as in small print, each cell is replaced by a nearby one of the same tone. */

static inline float4 cell_tone(global const float16 *cell) {
    return (float4)(cell->s012, floored_contrast(*cell));
}

/* In cells. The first candidates lie along the row, which keeps a line of print a line. */
static inline int2 cell_shift(uint bits, int candidate) {
    int across = 1 + (bits & 0xff) % CELL_REACH,
        down = (bits >> 16) % (2 * CELL_REACH - 1) - (CELL_REACH - 1);
    return (int2)(bits & 0x100 ? across : -across, candidate < CELL_ROW_CANDIDATES ? 0 : down);
}

/* In a box as long as a short word. Lines are left out, or a button's edge would outweigh its label. */
static inline float corners_near(global const float16 *map, const TextureLayout *layout,
                                 global const float8 *guide, const Ring *ring, int2 cell) {
    int2 reach = (int2)(CELL_REACH, 1), last = (int2)(layout->columns[0], layout->rows[0]) - 1;
    int2 low = GREATER(cell - reach, (int2)0), high = LESSER(cell + reach, last);
    float16 sum = 0;
    for (int row = low.y; row <= high.y; row++)
        for (int column = low.x; column <= high.x; column++)
            if (!is_line(guide, ring, (int2)(column, row), LINE_EDGE))
                sum += map[row * layout->columns[0] + column];
    // In the far rings a word blurs to a level streak with few corners, so there each counts for more.
    float levelness = ring->octave >= CELL_STREAK_OCTAVE ? -orientation_of(sum).x : 0;
    return corner_count(sum) * (1 + CELL_STREAK_GAIN * GREATER(levelness, 0.0f));
}

static int2 choose_cell(global const float16 *map, const TextureLayout *layout, global const float8 *guide,
                        const Ring *ring, int2 cell) {
    float2 at = (convert_float2(cell) + 0.5f) * TEXTURE_CELL_PX;
    int columns = layout->columns[0];
    float chance = ramp(eccentricity_at(ring, at.x, at.y), CELL_ONSET_PX, CELL_FULL_PX);
    if (chance == 0 || is_line(guide, ring, cell, LINE_EDGE))
        return 0;
    chance *= ramp(corners_near(map, layout, guide, ring, cell), CELL_CORNERS_FEW, CELL_CORNERS_MANY);
    uint key = hash_points(cell.x + ring->left / TEXTURE_CELL_PX, cell.y + ring->top / TEXTURE_CELL_PX,
                           ring->seed + ring->octave + 1)
                   .s0;
    if (!happens(key, chance))
        return 0;
    float4 tone = cell_tone(map + cell.y * columns + cell.x);
    for (int candidate = 0; candidate < CELL_CANDIDATES; candidate++) {
        int2 shift = cell_shift(hash8(key + candidate).s0, candidate), other = cell + shift;
        if ((uint)other.x < ring->real_width / TEXTURE_CELL_PX &&
            (uint)other.y < ring->real_height / TEXTURE_CELL_PX && !is_line(guide, ring, other, LINE_EDGE) &&
            tones_agree(tone, cell_tone(map + other.y * columns + other.x)))
            return shift;
    }
    return 0;
}

/* One work-item a cell, each of whose rows is a quad. Patches are copied from `mixed` onto `painted`. */
kernel void disarray_cells(global const float16 *window, global const float16 *map, TextureLayout layout,
                           global const float8 *guide, global float16 *mixed, global float16 *painted,
                           Ring ring) {
    int2 cell = (int2)(get_global_id(0), get_global_id(1));
    int columns = layout.columns[0];
    if (cell.x >= columns || cell.y >= layout.rows[0])
        return;
    int2 shift = choose_cell(map, &layout, guide, &ring, cell);
    float16 name = each_pixel(shift_name(shift * TEXTURE_CELL_PX));
#pragma unroll
    for (int y = 0; y < TEXTURE_CELL_PX; y++) {
        int quad = (cell.y * TEXTURE_CELL_PX + y) * columns + cell.x;
        mixed[quad] = painted[quad] = window[quad + shift.y * TEXTURE_CELL_PX * columns + shift.x] + name;
    }
}
