#include "vision/texture.h"

#include "base/numbers.h"
#include "device/launch.h"

void texture_describe(Device *device, TextureMap *map, const Ring *ring, const Buffer *window) {
    TextureLayout *layout = &map->layout;
    int cells = 0;
    for (int level = 0; level < TEXTURE_LEVELS; level++) {
        layout->start[level] = cells;
        layout->columns[level] = divide_up(ring->width, TEXTURE_CELL_PX << level);
        layout->rows[level] = divide_up(ring->height, TEXTURE_CELL_PX << level);
        cells += layout->columns[level] * layout->rows[level];
    }
    buffer_reserve(device, &map->cells, (size_t)cells * TEXTURE_CHANNELS * sizeof(float));
    LAUNCH(device, "view/texture_describe", grid_2d(layout->columns[0], layout->rows[0]), MEMORY(window),
           MEMORY(&map->cells), STRUCT(*ring));
    for (int level = 1; level < TEXTURE_LEVELS; level++)
        LAUNCH(device, "view/texture_halve", grid_2d(layout->columns[level], layout->rows[level]),
               MEMORY(&map->cells), STRUCT(*layout), INT(level));
}
