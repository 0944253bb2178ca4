#include "vision/disarray.h"

#include "base/numbers.h"
#include "base/random.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/rings.h"

#include <math.h>

static const float FIRST_ECCENTRICITY_PX = 24;
static const float SIZES_PER_OCTAVE = 2;

/* The first lattice line, and how many, that cover a span of the window within `radius` of the gaze. */
static void cover(float gaze, float radius, int offset, int length, int pitch, int *first, int *count) {
    float low = fmaxf(gaze - radius, (float)-pitch) + (float)offset;
    float high = fminf(gaze + radius, (float)(length + pitch)) + (float)offset;
    *first = (int)floorf(low / (float)pitch);
    *count = max_int(0, (int)ceilf(high / (float)pitch) - *first);
}

PatchLattice disarray_lattice(const Ring *ring, int size) {
    bool is_uniform = ring->uniform > 0;
    if (is_uniform && size > 0)
        return (PatchLattice){0};
    float eccentricity =
        is_uniform ? ring->uniform : FIRST_ECCENTRICITY_PX * exp2f((float)size / SIZES_PER_OCTAVE);
    float half_step = exp2f(0.5F / SIZES_PER_OCTAVE);
    Random random = random_stream(ring->seed, (uint64_t)ring->octave * PATCH_SIZES + (uint64_t)size);
    PatchLattice lattice = {
        .pitch = clamp_int((int)lroundf(PATCH_PITCH_ECCENTRICITIES * eccentricity), PATCH_MIN_PITCH_PX,
                           PATCH_MAX_PITCH_PX),
        .eccentricity = eccentricity,
        .inner = eccentricity / half_step,
        .seed = (unsigned)random_bits(&random),
    };
    // Reach under the ragged inner edge of the next size.
    float radius = is_uniform ? INFINITY
                              : distance_at_eccentricity(eccentricity * half_step, ring->fovea) +
                                    1.5F * (float)lattice.pitch;
    if (radius < ring_inner_px(ring))
        return (PatchLattice){0};
    lattice.outer = effective_eccentricity(radius, ring->fovea);
    cover(ring->gaze_x, radius, ring->left, ring->real_width, lattice.pitch, &lattice.first_column,
          &lattice.columns);
    cover(ring->gaze_y, radius, ring->top, ring->real_height, lattice.pitch, &lattice.first_row,
          &lattice.rows);
    return lattice;
}

static void paint(Device *device, Disarray *disarray, const Ring *ring, const Buffer *window) {
    const TextureMap *map = &disarray->texture;
    Grid cells = grid_2d(map->layout.columns[0], map->layout.rows[0]);
    buffer_reserve(device, &disarray->guide, (size_t)map->layout.start[1] * GUIDE_CHANNELS * sizeof(float));
    LAUNCH(device, "view/disarray_guide", cells, MEMORY(&map->cells), STRUCT(map->layout),
           MEMORY(&disarray->guide), STRUCT(*ring));
    stopwatch_lap(device, "guide");

    buffer_reserve(device, &disarray->mixed, ring_window_bytes(ring));
    buffer_reserve(device, &disarray->painted, ring_window_bytes(ring));
    LAUNCH(device, "view/disarray_cells", cells, MEMORY(window), MEMORY(&map->cells), STRUCT(map->layout),
           MEMORY(&disarray->guide), MEMORY(&disarray->mixed), MEMORY(&disarray->painted), STRUCT(*ring));
    for (int size = 0; size < PATCH_SIZES; size++) {
        PatchLattice lattice = disarray_lattice(ring, size);
        LAUNCH(device, "view/disarray_paint",
               grid_2d(lattice.columns * team_size(device, PATCH_TEAM), lattice.rows),
               MEMORY(&disarray->mixed), MEMORY(&map->cells), STRUCT(map->layout), MEMORY(&disarray->guide),
               MEMORY(&disarray->painted), STRUCT(*ring), STRUCT(lattice));
    }
    stopwatch_lap(device, "patches");
}

static void warp(Device *device, Disarray *disarray, const Ring *ring) {
    size_t lines = (size_t)ring->width + (size_t)ring->height;
    buffer_reserve(device, &disarray->warp, lines * sizeof(WarpLine));
    buffer_reserve(device, &disarray->shuffled, ring_window_bytes(ring));
    LAUNCH(device, "view/warp_plan", grid_linear(lines), MEMORY(&disarray->warp), STRUCT(*ring));
    LAUNCH(device, "view/disarray_warp", grid_2d(ring->width / QUAD_PX, ring->height),
           MEMORY(&disarray->painted), MEMORY(&disarray->warp), MEMORY(&disarray->shuffled), STRUCT(*ring));
    stopwatch_lap(device, "warp");
}

void disarray_shuffle(Device *device, Disarray *disarray, const Ring *ring, const Buffer *window) {
    texture_describe(device, &disarray->texture, ring, window);
    paint(device, disarray, ring, window);
    warp(device, disarray, ring);
}

void disarray_release(Disarray *disarray) {
    buffer_release(&disarray->texture.cells);
    buffer_release(&disarray->guide);
    buffer_release(&disarray->mixed);
    buffer_release(&disarray->painted);
    buffer_release(&disarray->warp);
    buffer_release(&disarray->shuffled);
}
