#include "regions/shape.h"

#include "base/numbers.h"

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

static double energy_in(const Patch *patch, Box box) {
    double energy = 0;
    for (const Plane *plane = patch->edges; plane < patch->edges + LAB_CHANNELS; plane++)
        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++)
                energy += plane->values[y * plane->width + x] * plane->values[y * plane->width + x];
    return energy;
}

static void tabulate(Plane original, Plane seen, Box part, int range, Table *restrict table) {
    for (int down = 0; down <= 2 * range; down++)
        for (int y = part.y; y < part.y + part.height; y++)
            for (int x = part.x; x < part.x + part.width; x++) {
                float value = original.values[y * original.width + x];
                const float *others = seen.values + (y + down - range) * seen.width + x - range;
                for (int across = 0; across <= 2 * range; across++) {
                    table->product[down][across] += value * others[across];
                    table->energy[down][across] += others[across] * others[across];
                }
            }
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
static void add_part(const Patch *original, const Patch *seen, Box part, int reach, Fit *fits) {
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
static Match best_match(const Fit *fits, int reach, double energy) {
    Match best = {0};
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++, fits++) {
            double shape =
                fits->product / sqrt(energy * fmax(fits->energy, FAINTEST_MATCH * FAINTEST_MATCH * energy));
            if (shape > best.shape ||
                (shape == best.shape && hypot(x, y) < hypot(best.shift.x, best.shift.y)))
                best = (Match){shape, {x, y}};
        }
    best.shape = fmin(best.shape, 1);
    return best;
}

bool shape_match(const Patch *original, const Patch *seen, int reach, Match *match) {
    Box whole = box_grown(original->region, SHAPE_MARGIN);
    double energy = energy_in(original, whole);
    *match = (Match){.shape = NAN};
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
