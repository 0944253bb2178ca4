#include "vision/acuity.h"

#include "cl/view/acuity.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/rings.h"

void acuity_blur(Device *device, const Ring *ring, Buffer *window, Buffer *scratch) {
    Grid tiles = grid_2d(ring->width / ACUITY_TILE_PX, ring->height / ACUITY_TILE_PX);
    buffer_reserve(device, scratch, ring_window_bytes(ring));
    LAUNCH(device, "view/acuity_axis", tiles, MEMORY(window), MEMORY(scratch), STRUCT(*ring), INT(false));
    LAUNCH(device, "view/acuity_axis", tiles, MEMORY(scratch), MEMORY(window), STRUCT(*ring), INT(true));
    stopwatch_lap(device, "acuity");
}
