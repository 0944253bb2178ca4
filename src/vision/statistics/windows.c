#include "vision/statistics/windows.h"

#include "base/numbers.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS_ALONG_WINDOW = 16, MOST_POINTS_ACROSS_CELL = 8 };

/* Distances here are in window sizes at half height. */
static const double REACH = 0.75;
static const double RING_SPACING = 0.55;
static const double SPOKE_SPACING = 0.625;
static const double SPOKES_TIMES_RATE = 20; /* which makes windows twice as long as they are wide */

static const double LEAST_UNIFORM_SIDE_PX = 2 * CELL_PX; /* any smaller, and windows would outnumber cells */
static const double UNIFORM_BORDER = 2;                  /* rings and spokes before the picture's corner */
static const double UNIFORM_STRETCH_SPAN = 1.25; /* where the stretch is complete, over where it begins */

/* Overlapping rings of windows. Window `spoke` of ring `ring` has the number ring * spokes + spoke, though
 * stretched rings have fewer. At a uniform eccentricity the rings are straight rows. */
typedef struct {
    Pooling pooling;
    int rings, spokes;
    int first_stretched, stretched_spokes;
} Lattice;

/* A position on the lattice, in rings and turns. At a uniform eccentricity, a turn is a spoke. */
typedef struct {
    double outward, around;
} Place;

/* The areas that windows have in one cell. */
typedef struct {
    float *areas; /* by window number; zero between cells */
    int *touched;
    int touched_count;
} Tally;

static double rings_between(const Pooling *pooling, double inner_px, double outer_px) {
    return log(outer_px / inner_px) / (pooling->rate * RING_SPACING);
}

static double stretch_start_px(const Pooling *pooling) {
    return fmaxf(pooling->stretch.start_px, pooling->first_ring_px);
}

/* With a stretch, the last plain ring ends just where the stretch begins, whatever the fovea. */
static double ring_position(const Lattice *lattice, double eccentricity) {
    const Pooling *pooling = &lattice->pooling;
    if (pooling->stretch.start_px == 0)
        return rings_between(pooling, pooling->first_ring_px, fmax(eccentricity, 1));
    double beyond = rings_between(pooling, stretch_start_px(pooling), fmax(eccentricity, 1));
    return lattice->first_stretched - 1 + REACH / RING_SPACING +
           (beyond > 0 ? beyond / pooling->stretch.length : beyond);
}

/* A square with the area that a plain window has at this eccentricity from a gaze. No direction is radial,
 * so a stretch widens both sides. */
static double uniform_side_px(const Pooling *pooling) {
    double side = M_SQRT1_2 * pooling->rate * pooling->uniform_px;
    const Stretch *stretch = &pooling->stretch;
    if (stretch->start_px > 0 && pooling->uniform_px > stretch->start_px)
        side *= pow(stretch->width, fmin(1, log((double)(pooling->uniform_px / stretch->start_px)) /
                                                log(UNIFORM_STRETCH_SPAN)));
    return fmax(LEAST_UNIFORM_SIDE_PX, side);
}

static Place uniform_place(const Pooling *pooling, double x, double y) {
    double side = uniform_side_px(pooling);
    return (Place){y / (side * RING_SPACING) + UNIFORM_BORDER, x / (side * SPOKE_SPACING) + UNIFORM_BORDER};
}

static Place place_of(const Lattice *lattice, double x, double y) {
    if (lattice->pooling.uniform_px > 0)
        return uniform_place(&lattice->pooling, x, y);
    double dx = x - lattice->pooling.gaze_x;
    double dy = y - lattice->pooling.gaze_y;
    return (Place){ring_position(lattice, sqrt(dx * dx + dy * dy)),
                   atan2(dy, dx) / (2 * M_PI) + 2}; /* two turns on, to stay positive */
}

static Lattice lattice_over(Extent picture, Pooling pooling) {
    Lattice lattice = {.pooling = pooling, .first_stretched = INT_MAX};
    if (pooling.uniform_px > 0) {
        Place end = uniform_place(&pooling, picture.width, picture.height);
        lattice.rings = (int)ceil(end.outward + UNIFORM_BORDER);
        lattice.spokes = (int)ceil(end.around + UNIFORM_BORDER);
        return lattice;
    }
    lattice.spokes = (int)lround(SPOKES_TIMES_RATE / pooling.rate);
    if (pooling.stretch.start_px > 0) {
        lattice.first_stretched =
            (int)rings_between(&pooling, pooling.first_ring_px, stretch_start_px(&pooling));
        lattice.stretched_spokes = (int)lroundf((float)lattice.spokes / pooling.stretch.width);
    }
    double farthest = hypot(fabs(pooling.gaze_x - picture.width / 2.0) + picture.width / 2.0,
                            fabs(pooling.gaze_y - picture.height / 2.0) + picture.height / 2.0);
    lattice.rings = max_int(1, (int)(ring_position(&lattice, farthest) + REACH / RING_SPACING) + 1);
    return lattice;
}

/* One up to a quarter from the centre, then a raised cosine down to zero at REACH. */
static float flat_top(double offset) {
    float beyond = fabsf((float)offset) - 0.25F;
    return beyond <= 0 ? 1 : 0.5F + 0.5F * cosf(2 * (float)M_PI * beyond);
}

static void tally_add(Tally *tally, int window, float area) {
    if (area <= 0)
        return;
    if (tally->areas[window] == 0)
        tally->touched[tally->touched_count++] = window;
    tally->areas[window] += area;
}

/* Odd rings are staggered by half a spoke. */
static void tally_point(Tally *tally, const Lattice *lattice, double x, double y, float area) {
    Place place = place_of(lattice, x, y);
    double outward = place.outward;
    for (int ring = max_int(0, (int)ceil(outward - REACH / RING_SPACING));
         ring < lattice->rings && ring < outward + REACH / RING_SPACING; ring++) {
        float ring_area = area * flat_top((outward - ring) * RING_SPACING);
        int spokes = ring < lattice->first_stretched ? lattice->spokes : lattice->stretched_spokes;
        double staggered = place.around * (lattice->pooling.uniform_px > 0 ? 1 : spokes) - 0.5 * (ring % 2);
        for (int spoke = (int)(staggered - REACH / SPOKE_SPACING) + 1;
             spoke < staggered + REACH / SPOKE_SPACING; spoke++)
            tally_add(tally, ring * lattice->spokes + spoke % spokes,
                      ring_area * flat_top((staggered - spoke) * SPOKE_SPACING));
    }
}

/* Windows' edges soften with eccentricity, so distant cells need fewer sample points. */
static int points_across_cell(const Pooling *pooling, int left, int top) {
    double length_px = pooling->uniform_px > 0 ? uniform_side_px(pooling)
                                               : pooling->rate * hypot(left + CELL_PX / 2.0 - pooling->gaze_x,
                                                                       top + CELL_PX / 2.0 - pooling->gaze_y);
    int points = 1;
    while (points < MOST_POINTS_ACROSS_CELL && length_px * points < POINTS_ALONG_WINDOW * CELL_PX)
        points *= 2;
    return points;
}

static void tally_cell(Tally *tally, const Lattice *lattice, int left, int top, Extent cell) {
    int points = points_across_cell(&lattice->pooling, left, top);
    double step_x = (double)cell.width / points;
    double step_y = (double)cell.height / points;
    for (int j = 0; j < points; j++)
        for (int i = 0; i < points; i++)
            tally_point(tally, lattice, left + (i + 0.5) * step_x, top + (j + 0.5) * step_y,
                        (float)(step_x * step_y));
}

/* Empties the tally into a new row. */
static void append_row(Device *device, SparseRows *matrix, size_t *capacity, Tally *tally) {
    int end = matrix->starts[matrix->rows];
    size_t needed = (size_t)end + (size_t)tally->touched_count + 1; /* never empty */
    if (!matrix->overlaps || needed > *capacity) {
        Overlap *grown = realloc(matrix->overlaps, 2 * needed * sizeof *grown);
        if (!grown) {
            device_fail(device, SIDEEYE_ERROR_MEMORY, "out of memory for the pooling windows");
            return;
        }
        memset(grown + end, 0, (2 * needed - (size_t)end) * sizeof *grown);
        matrix->overlaps = grown;
        *capacity = 2 * needed;
    }
    for (int i = 0; i < tally->touched_count; i++) {
        int window = tally->touched[i];
        matrix->overlaps[end++] = (Overlap){window, tally->areas[window]};
        tally->areas[window] = 0;
    }
    tally->touched_count = 0;
    matrix->starts[++matrix->rows] = end;
}

/* For each cell, the area in it of each window of the lattice. */
static SparseRows areas_by_cell(Device *device, const Lattice *lattice, Extent picture) {
    size_t numbers = (size_t)lattice->rings * (size_t)lattice->spokes;
    int cells = divide_up(picture.width, CELL_PX) * divide_up(picture.height, CELL_PX);
    SparseRows matrix = {.starts = device_host_alloc(device, (size_t)cells + 1, sizeof(int))};
    Tally tally = {.areas = device_host_alloc(device, numbers, sizeof(float)),
                   .touched = device_host_alloc(device, numbers, sizeof(int))};
    size_t capacity = 0;
    for (int top = 0; top < picture.height; top += CELL_PX)
        for (int left = 0; left < picture.width && device_ok(device); left += CELL_PX) {
            Extent cell = {min_int(CELL_PX, picture.width - left), min_int(CELL_PX, picture.height - top)};
            tally_cell(&tally, lattice, left, top, cell);
            append_row(device, &matrix, &capacity, &tally);
        }
    free(tally.areas);
    free(tally.touched);
    return matrix;
}

typedef struct {
    double area;
    int cells;
    int index, next_overlap; /* in the finished matrix */
} WindowTotal;

/* Numbers the windows that touch the picture consecutively, and gives each its row and share. */
static void number_windows(Windows *windows, WindowTotal *totals, int numbers) {
    const SparseRows *by_cell = &windows->by_cell;
    SparseRows *by_window = &windows->by_window;
    double area = 0;
    for (int i = 0; i < by_cell->starts[by_cell->rows]; i++) {
        totals[by_cell->overlaps[i].index].area += by_cell->overlaps[i].weight;
        totals[by_cell->overlaps[i].index].cells++;
        area += by_cell->overlaps[i].weight;
    }
    for (WindowTotal *total = totals; total < totals + numbers; total++) {
        if (!total->cells)
            continue;
        total->index = by_window->rows++;
        total->next_overlap = by_window->starts[total->index];
        by_window->starts[by_window->rows] = total->next_overlap + total->cells;
        windows->area_shares[total->index] = (float)(total->area / area);
    }
}

static void normalise_and_transpose(Windows *windows, WindowTotal *totals) {
    const SparseRows *by_cell = &windows->by_cell;
    for (int cell = 0; cell < by_cell->rows; cell++)
        for (int i = by_cell->starts[cell]; i < by_cell->starts[cell + 1]; i++) {
            WindowTotal *total = &totals[by_cell->overlaps[i].index];
            float weight = (float)(by_cell->overlaps[i].weight / total->area);
            by_cell->overlaps[i] = (Overlap){total->index, weight};
            windows->by_window.overlaps[total->next_overlap++] = (Overlap){cell, weight};
        }
}

Windows windows_lay_out(Device *device, Extent picture, Pooling pooling) {
    Lattice lattice = lattice_over(picture, pooling);
    Windows windows = {.by_cell = areas_by_cell(device, &lattice, picture)};
    if (!windows.by_cell.overlaps || !device_ok(device))
        return windows;
    int numbers = lattice.rings * lattice.spokes;
    int overlaps = windows.by_cell.starts[windows.by_cell.rows];
    WindowTotal *totals = device_host_alloc(device, (size_t)numbers, sizeof *totals);
    windows.area_shares = device_host_alloc(device, (size_t)numbers, sizeof(float));
    windows.by_window.starts = device_host_alloc(device, (size_t)numbers + 1, sizeof(int));
    windows.by_window.overlaps = device_host_alloc(device, (size_t)overlaps + 1, sizeof(Overlap));
    if (device_ok(device)) {
        number_windows(&windows, totals, numbers);
        normalise_and_transpose(&windows, totals);
    }
    free(totals);
    return windows;
}

void windows_free(Windows *windows) {
    free(windows->by_window.starts);
    free(windows->by_window.overlaps);
    free(windows->by_cell.starts);
    free(windows->by_cell.overlaps);
    free(windows->area_shares);
    *windows = (Windows){0};
}
