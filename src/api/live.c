/* Buffers only grow and kernels are kept, so a model is ready for every gaze once it has seen the worst. */
#include "api/model.h"
#include "base/error.h"
#include "base/numbers.h"
#include "vision/rings.h"

enum {
    ROUNDING_PX = 32, /* sizes and corners lie on lattices, so another gaze may need this much more */
    FOVEA_STEP_PX = 8,
    DIRECTIONS = 16,
};
static const double FIELD_SLACK = 1.1; /* for the directions between those that are tried */

/* The largest picture that a model may be handed, without pixels, and the view that comes with it. */
typedef struct {
    Picture picture;
    SideeyeView view;
} Demand;

static SideeyeView fixated(SideeyeView view, double x, double y) {
    view.x = x;
    view.y = y;
    return view;
}

static SideeyeView far_off(SideeyeView view, int direction) {
    double angle = 2 * M_PI * direction / DIRECTIONS;
    return fixated(view, SIDEEYE_MAX_COORDINATE * cos(angle), SIDEEYE_MAX_COORDINATE * sin(angle));
}

static SideeyeView centred(SideeyeView view, const Picture *picture) {
    return fixated(view, picture->width / 2.0, picture->height / 2.0);
}

static void reserve_with_slack(Device *device, Projection *projection, Picture *largest) {
    largest->width = (int)(largest->width * FIELD_SLACK) + ROUNDING_PX;
    largest->height = (int)(largest->height * FIELD_SLACK) + ROUNDING_PX;
    projection_reserve_field(device, projection, largest->width, largest->height);
}

/* By true angles, a flat picture is stretched the more, the farther off the gaze is. */
static Demand prepare_projection(SideeyeModel *model, const SideeyeView *view) {
    Projection *projection = &model->projection;
    Demand demand = {.view = *view};
    for (int direction = 0; direction <= DIRECTIONS; direction++) {
        SideeyeView tried = direction ? far_off(*view, direction) : centred(*view, &model->picture);
        const Picture *shown = &model->picture;
        if (projection_is_needed(shown, &tried)) {
            projection_begin(model->device, projection, shown, &tried);
            shown = projection->shown;
            demand.view = projection->view;
        }
        demand.picture.width = max_int(demand.picture.width, shown->width);
        demand.picture.height = max_int(demand.picture.height, shown->height);
    }
    if (projection->shown == &projection->field)
        reserve_with_slack(model->device, projection, &demand.picture);
    return demand;
}

/* Widens a central fovea until its window is as large as that of any gaze. */
static SideeyeView with_largest_window(const Picture *picture, SideeyeView view) {
    Ring ring = ring_plan(picture, &view, 0);
    int width = min_int(ring.width + ROUNDING_PX, picture->width);
    int height = min_int(ring.height + ROUNDING_PX, picture->height);
    while (ring.width < width || ring.height < height) {
        view.fovea_px += FOVEA_STEP_PX;
        ring = ring_plan(picture, &view, 0);
    }
    return view;
}

static void prepare_model(SideeyeModel *model, Demand demand) {
    Device *device = model->device;
    Picture *blank = &demand.picture;
    Picture result = {0};
    picture_resize(device, blank, blank->width, blank->height);
    buffer_zero(device, &blank->pixels, blank->pixels.capacity);
    const SideeyeView worst[] = {
        with_largest_window(blank, centred(demand.view, blank)),
        fixated(demand.view, -SIDEEYE_MAX_COORDINATE, -SIDEEYE_MAX_COORDINATE), // the most rings
    };
    for (int i = 0; i < COUNT_OF(worst) && device_ok(device); i++)
        model->kind->render(device, model->state, blank, &worst[i], &result);
    buffer_release(&blank->pixels);
    buffer_release(&result.pixels);
}

SideeyeStatus sideeye_model_prepare(SideeyeModel *model, const SideeyeView *view, SideeyeError *error) {
    const Picture *picture = &model->picture;
    if (!picture->width)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the model has not been given a picture");
    SideeyeImage glance = {0};
    SideeyeView central = centred(*view, picture);
    SideeyeView distant = far_off(*view, 0);
    SideeyeStatus status = sideeye_image_create(picture->width, picture->height, &glance, error);
    if (!status)
        status = sideeye_model_render(model, &central, &glance, error); // which also checks the view
    if (!status) {
        prepare_model(model, prepare_projection(model, view));
        status = sideeye_model_render(model, &distant, &glance, error);
    }
    sideeye_image_free(&glance);
    return status;
}
