#include "reference/disarray.h"

#include "base/numbers.h"

#include <math.h>

typedef struct {
    int left, top, right, bottom; /* the last cells, not those after */
} Box;

static int line_run(Field cells, int x, int y, int step_x, int step_y, int most) {
    int along = FINE + (step_x ? XX : YY);
    int across = FINE + (step_x ? YY : XX);
    for (int run = 0; run < most; run++) {
        const float *last = field_at(cells, x + run * step_x, y + run * step_y);
        const float *next = field_at(cells, x + (run + 1) * step_x, y + (run + 1) * step_y);
        float ratio = run ? LINE_ENERGY_RATIO : LINE_CORNER_ENERGY_RATIO;
        if (next[across] < LINE_ENERGY_FLOOR || next[along] > LINE_STRAY_ENERGY * next[across] ||
            fmaxf(last[across], next[across]) > ratio * fminf(last[across], next[across]))
            return run;
    }
    return most;
}

static int cells_in(const Ring *ring, float length_px) {
    return (int)fmaxf(LINE_SHORTEST_PX(ring->octave), length_px) / TEXTURE_CELL_PX;
}

static LineKind line_kind(Field cells, const Ring *ring, int x, int y, float eccentricity) {
    const float *own = field_at(cells, x, y);
    bool is_hairline = own[FINE + XX] + own[FINE + YY] > own[COARSE + XX] + own[COARSE + YY];
    int enough = cells_in(ring, LINE_LONG_ECCENTRICITIES * eccentricity);
    int run = max_int(line_run(cells, x, y, 1, 0, enough) + line_run(cells, x, y, -1, 0, enough),
                      line_run(cells, x, y, 0, 1, enough) + line_run(cells, x, y, 0, -1, enough));
    if (run >= enough)
        return LINE_LONG;
    if (is_hairline)
        return run >= cells_in(ring, 0) ? LINE_HAIR : LINE_NONE;
    return run >= cells_in(ring, LINE_LENGTH_ECCENTRICITIES * eccentricity) ? LINE_EDGE : LINE_NONE;
}

static double edge_energy(Field cells, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < cells.width && y < cells.height;
    return is_inside ? field_at(cells, x, y)[FINE + XX] + field_at(cells, x, y)[FINE + YY] : 0;
}

/* The least box around a cell that no edge touches from outside, or one that is too large. */
static Box enclosing_box(Field cells, Box box, int most_cells) {
    for (int y = box.top - 1; y <= box.bottom + 1; y++)
        for (int x = box.left - 1; x <= box.right + 1; x++) {
            Box grown = {min_int(box.left, x), min_int(box.top, y), max_int(box.right, x),
                         max_int(box.bottom, y)};
            bool is_outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
            if (is_outside && edge_energy(cells, x, y) > MARK_ENERGY_FLOOR)
                return max_int(grown.right - grown.left, grown.bottom - grown.top) < most_cells
                           ? enclosing_box(cells, grown, most_cells)
                           : grown;
        }
    return box;
}

/* The sum of the edge energy times x and y to these powers. */
static double moment(Field cells, Box box, int x_power, int y_power) {
    double sum = 0;
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            sum += edge_energy(cells, x, y) * pow(x, x_power) * pow(y, y_power);
    return sum;
}

static bool is_compact(Field cells, Box box) {
    double energy = moment(cells, box, 0, 0);
    double x = moment(cells, box, 1, 0) / energy;
    double y = moment(cells, box, 0, 1) / energy;
    double xx = moment(cells, box, 2, 0) / energy - x * x;
    double yy = moment(cells, box, 0, 2) / energy - y * y;
    double xy = moment(cells, box, 1, 1) / energy - x * y;
    return hypot(xx - yy, 2 * xy) <= MARK_MOST_STRETCH * (xx + yy + MARK_CELL_SCATTER);
}

static float corners_in(Field cells, Box box) {
    Sample sum = {{0}};
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            for (int i = 0; i < cells.channels; i++)
                sum.at[i] += field_at(cells, x, y)[i];
    return reference_corners(sum);
}

static bool is_lone_mark(const ReferenceTexture *texture, int octave, int x, int y, float eccentricity) {
    Field cells = texture->levels[0];
    if (octave > MARK_LAST_OCTAVE || edge_energy(cells, x, y) <= MARK_ENERGY_FLOOR)
        return false;
    int most_cells = MARK_LARGEST_PX / (TEXTURE_CELL_PX << octave);
    Box box = enclosing_box(cells, (Box){x, y, x, y}, most_cells);
    int reach = (int)(MARK_ZONE_ECCENTRICITIES * eccentricity) / TEXTURE_CELL_PX;
    int scale = 1 << MARK_ZONE_LEVEL;
    Box zone = {(box.left - reach) / scale, (box.top - reach) / scale, (box.right + reach) / scale,
                (box.bottom + reach) / scale};
    return max_int(box.right - box.left, box.bottom - box.top) < most_cells && is_compact(cells, box) &&
           corners_in(cells, box) < MARK_MOST_CORNERS(octave) &&
           moment(cells, box, 0, 0) >
               MARK_LEAST_SHARE * moment(texture->levels[MARK_ZONE_LEVEL], zone, 0, 0) * scale * scale;
}

LineKind reference_anchor(const ReferenceTexture *texture, const Ring *ring, int x, int y,
                          float eccentricity) {
    return is_lone_mark(texture, ring->octave, x, y, eccentricity)
               ? LINE_LONG
               : line_kind(texture->levels[0], ring, x, y, eccentricity);
}
