#include "train/cosine_basis.h"

#include "device/launch.h"

#include <math.h>
#include <stdlib.h>

enum { SIDES = COSINE_MAX_SIDE - COSINE_MIN_SIDE + 1, TABLE_FLOATS = COSINE_MAX_SIDE * COSINE_MAX_SIDE };
typedef enum { ANALYSIS, SYNTHESIS, ONES, UNITS, INVERSE_UNITS, TABLES } Table;
static const double UNIT_PER_FREQUENCY = 5;

static const struct {
    Table before, matrix, after;
} CHANGES[] = {[TAPS_TO_COSINES] = {ONES, ANALYSIS, INVERSE_UNITS},
               [COSINES_TO_TAPS] = {UNITS, SYNTHESIS, ONES},
               [GRADIENTS_TO_COSINES] = {ONES, ANALYSIS, UNITS}};

/* At frequency zero a coefficient is the sum of the taps, so it moves as a 1x1 kernel would. */
double cosine_unit(int side, int across, int down) {
    return (1 + UNIT_PER_FREQUENCY * hypot(across, down)) / side;
}

static int table_start(int side, Table table) {
    return ((side - COSINE_MIN_SIDE) * TABLES + (int)table) * TABLE_FLOATS;
}

static void fill_tables(Device *device, Buffer *tables) {
    size_t count = (size_t)SIDES * TABLES * TABLE_FLOATS;
    float *all = device_host_alloc(device, count, sizeof *all);
    for (int side = COSINE_MIN_SIDE; all && side <= COSINE_MAX_SIDE; side++)
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++) {
                float cosine = (float)(sqrt((j ? 2.0 : 1.0) / side) * cos(M_PI * j * (i + 0.5) / side));
                float *entry = all + i * COSINE_MAX_SIDE + j;
                entry[table_start(side, ANALYSIS)] = cosine;
                all[table_start(side, SYNTHESIS) + j * COSINE_MAX_SIDE + i] = cosine;
                entry[table_start(side, ONES)] = 1;
                entry[table_start(side, UNITS)] = (float)cosine_unit(side, j, i);
                entry[table_start(side, INVERSE_UNITS)] = (float)(1 / cosine_unit(side, j, i));
            }
    buffer_write(device, tables, all, count * sizeof *all);
    free(all);
}

void cosine_basis_change(Device *device, Buffer *tables, const Weights *weights, Buffer *values,
                         BasisChange change) {
    for (int layer = 0; layer < weights->graph.layer_count; layer++) {
        int side = weights->architecture.layers[layer].kernel;
        if (side < COSINE_MIN_SIDE || side > COSINE_MAX_SIDE)
            continue;
        if (!tables->memory)
            fill_tables(device, tables);
        ParameterView taps = weights->graph.nodes[layer].weight;
        int count = (int)taps.count / (side * side);
        LAUNCH(device, "learn/change_basis", grid_linear((size_t)count), MEMORY(values), INT((int)taps.start),
               INT(count), INT(side), MEMORY(tables), INT(table_start(side, CHANGES[change].matrix)),
               INT(table_start(side, CHANGES[change].before)), INT(table_start(side, CHANGES[change].after)));
    }
}
