/* Anchors are neither painted over nor copied: horizontal and vertical lines, and lone compact marks. */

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

static inline float edge_energy(global const float16 *cell) {
    return cell->s4 + cell->s5;
}

/* A box is the first cell (xy) and the last (zw). Those outside the map are blank. */
static inline bool has_edges(global const float16 *map, const TextureLayout *layout, int4 box) {
    for (int row = GREATER(box.y, 0); row <= LESSER(box.w, layout->rows[0] - 1); row++)
        for (int column = GREATER(box.x, 0); column <= LESSER(box.z, layout->columns[0] - 1); column++)
            if (edge_energy(map + row * layout->columns[0] + column) > MARK_ENERGY_FLOOR)
                return true;
    return false;
}

/* Grows a box until blank cells surround it, or fails once it is too large. */
static inline bool enclose_mark(global const float16 *map, const TextureLayout *layout, int most_cells,
                                int4 *box) {
    for (int4 b = *box; b.z - b.x < most_cells && b.w - b.y < most_cells; *box = b) {
        if (has_edges(map, layout, (int4)(b.x - 1, b.y - 1, b.x - 1, b.w + 1)))
            b.x--;
        else if (has_edges(map, layout, (int4)(b.z + 1, b.y - 1, b.z + 1, b.w + 1)))
            b.z++;
        else if (has_edges(map, layout, (int4)(b.x, b.y - 1, b.z, b.y - 1)))
            b.y--;
        else if (has_edges(map, layout, (int4)(b.x, b.w + 1, b.z, b.w + 1)))
            b.w++;
        else
            return true;
    }
    return false;
}

/* The edge energy of the cells within `reach` pixels of a box, from a coarser level of the map. */
static inline float energy_within(global const float16 *map, const TextureLayout *layout, int4 box,
                                  int reach) {
    int columns = layout->columns[MARK_ZONE_LEVEL], rows = layout->rows[MARK_ZONE_LEVEL];
    int2 low = GREATER(box.xy - reach / TEXTURE_CELL_PX, (int2)0) >> MARK_ZONE_LEVEL;
    int2 high = LESSER((box.zw + reach / TEXTURE_CELL_PX) >> MARK_ZONE_LEVEL, (int2)(columns, rows) - 1);
    float sum = 0;
    for (int row = low.y; row <= high.y; row++)
        for (int column = low.x; column <= high.x; column++)
            sum += edge_energy(map + layout->start[MARK_ZONE_LEVEL] + row * columns + column);
    return sum * (1 << 2 * MARK_ZONE_LEVEL);
}

/* A letter or an icon is about as tall as it is wide, which tells it from a word with as many corners. */
static inline bool is_lone_mark(global const float16 *map, const TextureLayout *layout, int2 cell,
                                float eccentricity, int octave) {
    int4 box = cell.xyxy;
    if (octave > MARK_LAST_OCTAVE || !has_edges(map, layout, box) ||
        !enclose_mark(map, layout, MARK_LARGEST_PX / TEXTURE_CELL_PX >> octave, &box))
        return false;
    float16 sum = 0;
    float2 centre = 0;
    float3 scatter = 0;
    for (int y = 0; y <= box.w - box.y; y++)
        for (int x = 0; x <= box.z - box.x; x++) {
            global const float16 *own = map + (box.y + y) * layout->columns[0] + box.x + x;
            sum += *own;
            centre += edge_energy(own) * (float2)(x, y);
            scatter += edge_energy(own) * (float3)(x * x, y * y, x * y);
        }
    float energy = sum.s4 + sum.s5;
    scatter -= centre.xyx * centre.xyy / energy;
    float2 stretch = (float2)(scatter.x - scatter.y, 2 * scatter.z);
    return sqrt(inner(stretch, stretch)) <=
               MARK_MOST_STRETCH * (scatter.x + scatter.y + MARK_CELL_SCATTER * energy) &&
           corner_count(sum) < MARK_MOST_CORNERS(octave) &&
           energy >
               MARK_LEAST_SHARE * energy_within(map, layout, box, MARK_ZONE_ECCENTRICITIES * eccentricity);
}

/* A lone mark is spared as the longest lines are. */
static inline LineKind anchor_kind(global const float16 *map, const TextureLayout *layout, const Ring *ring,
                                   int2 cell, float eccentricity) {
    return is_lone_mark(map, layout, cell, eccentricity, ring->octave)
               ? LINE_LONG
               : line_kind(map, layout, cell, eccentricity, LINE_SHORTEST_PX(ring->octave));
}
