#include "vision/acuity.h"

#include "cl/view/acuity.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/rings.h"

void acuity_blur(Device *device, const Ring *ring, Buffer *window, Buffer *scratch) {
    Grid grid = grid_2d(ring->width / ACUITY_ITEM_WIDTH(device->gpu_shape),
                        ring->height / ACUITY_ITEM_HEIGHT(device->gpu_shape));
    buffer_reserve(device, scratch, ring_window_bytes(ring));
    LAUNCH(device, "view/acuity_axis", grid, MEMORY(window), MEMORY(scratch), STRUCT(*ring), INT(false));
    LAUNCH(device, "view/acuity_axis", grid, MEMORY(scratch), MEMORY(window), STRUCT(*ring), INT(true));
    stopwatch_lap(device, "acuity");
}
