#include "vision/texture.h"

#include "base/numbers.h"
#include "device/launch.h"

static void describe(Device *device, TextureMap *map, const Buffer *pixels, int width, int height, int step) {
    TextureLayout *layout = &map->layout;
    int cells = 0;
    for (int level = 0; level < TEXTURE_LEVELS; level++) {
        layout->start[level] = cells;
        layout->columns[level] = divide_up(width, TEXTURE_CELL_PX << level);
        layout->rows[level] = divide_up(height, TEXTURE_CELL_PX << level);
        cells += layout->columns[level] * layout->rows[level];
    }
    buffer_reserve(device, &map->cells, (size_t)cells * TEXTURE_CHANNELS * sizeof(float));
    LAUNCH(device, "view/texture_describe", grid_2d(layout->columns[0], layout->rows[0]), MEMORY(pixels),
           INT(width), INT(height), INT(step), MEMORY(&map->cells), STRUCT(*layout));
    for (int level = 1; level < TEXTURE_LEVELS; level++)
        LAUNCH(device, "view/texture_halve", grid_2d(layout->columns[level], layout->rows[level]),
               MEMORY(&map->cells), STRUCT(*layout), INT(level));
}

void texture_describe(Device *device, TextureMap *map, const Ring *ring, const Buffer *window) {
    describe(device, map, window, ring->width, ring->height, 1);
}

void texture_describe_broadly(Device *device, TextureMap *broad, const TextureMap *map) {
    describe(device, broad, &map->cells, map->layout.columns[0], map->layout.rows[0], TEXTURE_CHANNELS / 4);
}
