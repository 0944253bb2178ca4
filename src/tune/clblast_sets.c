#include "tune/clblast_sets.h"

#include "base/numbers.h"

#include <string.h>

/* A work-group of items_m x items_n computes a tile of m x n results, k terms at a time. No tile is more than
 * 64 along n, which counts the Fourier tiles of a batch. */
typedef struct {
    int m, n, k;
    int items_m, items_n;
    int vector_m, vector_n;
    bool local_memory;
} Tiling;

static const Tiling CPU_TILINGS[] = {
    {64, 32, 32, 4, 8, 16, 1, false},
    {32, 64, 32, 2, 16, 16, 1, false},
    {64, 64, 32, 2, 16, 16, 1, false},
};

static const Tiling GPU_TILINGS[] = {
    {64, 64, 32, 16, 8, 4, 4, true},  {64, 64, 16, 8, 8, 4, 4, true},  {128, 64, 16, 16, 16, 4, 4, true},
    {128, 64, 16, 16, 8, 4, 4, true}, {32, 32, 32, 8, 8, 4, 4, false},
};

bool clblast_set(const Device *device, int index, ClblastParameter parameters[CLBLAST_GEMM_PARAMETERS]) {
    if (index >= (device->gpu_shape ? COUNT_OF(GPU_TILINGS) : COUNT_OF(CPU_TILINGS)))
        return false;
    Tiling tiling = device->gpu_shape ? GPU_TILINGS[index] : CPU_TILINGS[index];
    bool local = tiling.local_memory;
    // GEMMK stays zero: the other kernel gives wrong results for some tiles before CLBlast 1.6.3.
    const ClblastParameter set[CLBLAST_GEMM_PARAMETERS] = {
        {"MWG", tiling.m},
        {"NWG", tiling.n},
        {"KWG", tiling.k},
        {"MDIMC", tiling.items_m},
        {"NDIMC", tiling.items_n},
        {"MDIMA", tiling.items_m},
        {"NDIMB", tiling.items_n},
        {"VWM", tiling.vector_m},
        {"VWN", tiling.vector_n},
        {"SA", local},
        {"SB", local},
        {"STRM", local},
        {"STRN", 0},
        {"KWI", local ? 2 : 1},
        {"GEMMK", 0},
        {"KREG", 1},
    };
    memcpy(parameters, set, sizeof set);
    return true;
}
