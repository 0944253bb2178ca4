/* The paper's baseline: a Gaussian whose sigma rises linearly from the fovea to the farthest corner. */
#include "base/numbers.h"
#include "device/launch.h"
#include "device/stopwatch.h"
#include "models/model.h"

#include <math.h>

enum { VALUES_PER_ITEM = 16 };
static const double MAX_SIGMA_PX = 4;

static void blur_axis(Device *device, const Picture *from, Picture *to, const SideeyeView *view,
                      bool across) {
    double slope = MAX_SIGMA_PX / fmax(1, picture_farthest_px(from, view) - view->fovea_px);
    picture_resize(device, to, from->width, from->height);
    LAUNCH(device, "view/blur_axis", grid_2d(divide_up(3 * from->width, VALUES_PER_ITEM), from->height),
           MEMORY(&from->pixels), MEMORY(&to->pixels), INT(from->width), INT(from->height),
           FLOAT((float)view->x), FLOAT((float)view->y), FLOAT((float)view->fovea_px), FLOAT((float)slope),
           INT(across), INT(!across));
}

static void render(Device *device, void *between, const Picture *picture, const SideeyeView *view,
                   Picture *glance) {
    blur_axis(device, picture, between, view, true);
    blur_axis(device, between, glance, view, false);
    stopwatch_lap(device, "blur");
}

static void release(void *between) {
    buffer_release(&((Picture *)between)->pixels);
}

const ModelKind blur_model = {
    .name = "blur", .state_bytes = sizeof(Picture), .render = render, .release = release};
