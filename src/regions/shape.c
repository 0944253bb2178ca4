#include "regions/shape.h"

#include "base/numbers.h"
#include "base/vectorised.h"
#include "eval/shifts.h"

#include <math.h>
#include <stdlib.h>

enum { PART_SIDE = 16, MAX_SHIFTS = 2 * (SHAPE_MAX_REACH + SHAPE_SLACK) + 1 };

static const double BLANK_RMS = 0.05;     /* in CIELAB units */
static const double FAINTEST_MATCH = 0.5; /* of the region's edges: a fainter trace counts for less */

/* One part of the original against the glance, at every shift. */
typedef struct {
    float product[MAX_SHIFTS][MAX_SHIFTS], energy[MAX_SHIFTS][MAX_SHIFTS];
} Table;

typedef struct {
    double product, energy;
} Fit;

/* The squared difference from the original, less the original's own energy. */
static double misfit(Fit fit) {
    return fit.energy - 2 * fit.product;
}

static double energy_in(const Cutout *cutout, Box box) {
    double energy = 0;
    for (const Plane *plane = cutout->edges; plane < cutout->edges + LAB_CHANNELS; plane++)
        energy += plane_energy(*plane, box);
    return energy;
}

VECTORISED static void tabulate(Plane original, Plane seen, Box part, int range, Table *restrict table) {
    for (int down = 0; down <= 2 * range; down++)
        add_shifted_products(original, part,
                             seen.values + (part.y + down - range) * seen.width + part.x - range, seen.width,
                             2 * range + 1, table->product[down], table->energy[down]);
}

static Fit best_within_slack(const Table *table, int across, int down) {
    Fit best = {0, INFINITY};
    for (int y = down; y <= down + 2 * SHAPE_SLACK; y++)
        for (int x = across; x <= across + 2 * SHAPE_SLACK; x++) {
            Fit fit = {table->product[y][x], table->energy[y][x]};
            best = misfit(fit) < misfit(best) ? fit : best;
        }
    return best;
}

/* Adds the part's best fit to that of the whole, for each shift of the whole. */
static void add_part(const Cutout *original, const Cutout *seen, Box part, int reach, Fit *fits) {
    Table table = {0};
    for (int c = 0; c < LAB_CHANNELS; c++)
        tabulate(original->edges[c], seen->edges[c], part, reach + SHAPE_SLACK, &table);
    for (int down = 0; down <= 2 * reach; down++)
        for (int across = 0; across <= 2 * reach; across++, fits++) {
            Fit fit = best_within_slack(&table, across, down);
            fits->product += fit.product;
            fits->energy += fit.energy;
        }
}

static Box part_of(Box whole, int column, int columns, int row, int rows) {
    int left = whole.width * column / columns;
    int top = whole.height * row / rows;
    return (Box){whole.x + left, whole.y + top, whole.width * (column + 1) / columns - left,
                 whole.height * (row + 1) / rows - top};
}

/* The slack makes neighbouring shifts tie, so the nearest wins. */
static ShapeMatch best_match(const Fit *fits, int reach, double energy) {
    ShapeMatch best = {0};
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++, fits++) {
            double shape =
                fits->product / sqrt(energy * fmax(fits->energy, FAINTEST_MATCH * FAINTEST_MATCH * energy));
            if (shape > best.shape ||
                (shape == best.shape && hypot(x, y) < hypot(best.shift.x, best.shift.y)))
                best = (ShapeMatch){shape, {x, y}};
        }
    best.shape = fmin(best.shape, 1);
    return best;
}

bool shape_match(const Cutout *original, const Cutout *seen, int reach, ShapeMatch *match) {
    Box whole = box_grown(original->region, SHAPE_MARGIN);
    double energy = energy_in(original, whole);
    *match = (ShapeMatch){.shape = NAN};
    if (energy < BLANK_RMS * BLANK_RMS * whole.width * whole.height)
        return true;
    size_t shifts = 2 * (size_t)reach + 1;
    Fit *fits = calloc(shifts * shifts, sizeof *fits);
    if (!fits)
        return false;
    int columns = max_int(1, (whole.width + PART_SIDE / 2) / PART_SIDE);
    int rows = max_int(1, (whole.height + PART_SIDE / 2) / PART_SIDE);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            add_part(original, seen, part_of(whole, column, columns, row, rows), reach, fits);
    *match = best_match(fits, reach, energy);
    free(fits);
    return true;
}
