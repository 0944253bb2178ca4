#include "vision/picture.h"

#include "base/numbers.h"
#include "cl/view/geometry.h"
#include "device/launch.h"

#include <math.h>

static size_t picture_bytes(const Picture *picture) {
    return 3 * (size_t)picture->width * (size_t)picture->height;
}

void picture_resize(Device *device, Picture *picture, int width, int height) {
    picture->width = width;
    picture->height = height;
    // Kernels load one byte more than their pixels have.
    buffer_reserve(device, &picture->pixels, picture_bytes(picture) + 1);
}

void picture_upload(Device *device, Picture *picture, const SideeyeImage *image) {
    picture_resize(device, picture, image->width, image->height);
    buffer_write(device, &picture->pixels, image->pixels, picture_bytes(picture));
}

void picture_download(Device *device, const Picture *picture, uint8_t *pixels) {
    buffer_read(device, &picture->pixels, pixels, picture_bytes(picture));
}

void picture_halve(Device *device, const Picture *from, Picture *to) {
    picture_resize(device, to, (from->width + 1) / 2, (from->height + 1) / 2);
    LAUNCH(device, "view/picture_halve", grid_2d(divide_up(to->width, QUAD_PX), to->height),
           MEMORY(&from->pixels), MEMORY(&to->pixels), INT(from->width), INT(from->height));
}

double picture_farthest_px(const Picture *picture, const SideeyeView *view) {
    return hypot(fmax(view->x, picture->width - view->x), fmax(view->y, picture->height - view->y));
}
