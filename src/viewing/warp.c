#include "viewing/warp.h"

#include "base/numbers.h"
#include "device/launch.h"

#include <stdlib.h>

void warp_plan(Device *device, Warp *warp, const Picture *picture, const Picture *other, int step,
               PointMap *map, const void *user) {
    int columns = divide_up(picture->width, step) + 1;
    int rows = divide_up(picture->height, step) + 1;
    size_t count = (size_t)columns * (size_t)rows;
    warp->mesh = (Mesh){picture->width, picture->height, step, columns, other->width, other->height};
    if (count > warp->capacity) {
        free(warp->host_nodes);
        warp->host_nodes = device_host_alloc(device, count, sizeof *warp->host_nodes);
        warp->capacity = warp->host_nodes ? count : 0;
    }
    if (!warp->host_nodes)
        return;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            Point node = map(user, (Point){column * step, row * step});
            warp->host_nodes[row * columns + column] = (cl_float2){{(float)node.x, (float)node.y}};
        }
    buffer_write(device, &warp->nodes, warp->host_nodes, count * sizeof *warp->host_nodes);
}

void warp_release(Warp *warp) {
    buffer_release(&warp->nodes);
    free(warp->host_nodes);
    *warp = (Warp){0};
}

void warp_shrink(Device *device, const Picture *picture, double density, Picture *twin) {
    picture_resize(device, twin, (int)ceil(picture->width / density), (int)ceil(picture->height / density));
    LAUNCH(device, "projection/shrink", grid_2d(twin->width, twin->height), MEMORY(&picture->pixels),
           MEMORY(&twin->pixels), INT(picture->width), INT(picture->height), INT(twin->width),
           INT(twin->height), FLOAT((float)density));
}

void warp_project(Device *device, const Warp *warp, const Picture *picture, Picture *field) {
    LAUNCH(device, "projection/project", grid_2d(divide_up(field->width, RUN_PX), field->height),
           MEMORY(&picture->pixels), MEMORY(&warp->nodes), MEMORY(&field->pixels), STRUCT(warp->mesh));
}

void warp_restore(Device *device, const Warp *warp, const Picture *picture, const Picture *shown,
                  const Picture *seen, const SideeyeView *view, Picture *glance) {
    picture_resize(device, glance, picture->width, picture->height);
    LAUNCH(device, "projection/restore", grid_2d(divide_up(picture->width, RUN_PX), picture->height),
           MEMORY(&picture->pixels), MEMORY(&shown->pixels), MEMORY(&seen->pixels), MEMORY(&warp->nodes),
           MEMORY(&glance->pixels), STRUCT(warp->mesh), FLOAT((float)view->x), FLOAT((float)view->y),
           FLOAT(view->uniform_px > 0 ? -1 : (float)view->fovea_px));
}
