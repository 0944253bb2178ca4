#include "viewing/projection.h"

#include "base/numbers.h"
#include "device/stopwatch.h"
#include "image/image.h"

enum { OUTLINE_STEPS = 32, FIELD_SIZE_STEP_PX = 16, MAX_MESH_STEP_PX = 32 };

/* Within this angle of the centre, a degree is at most 7% longer than at the centre. */
static const double NARROW_DEGREES = 15;
static const double MIN_PX_PER_RADIAN = 192; /* in a coarser field, a mesh's cells would span too much */
static const double FIELD_SLACK = 1.01;      /* for the fixations between those that are tried */

/* The azimuthal equidistant projection about the fixation, at the scale of the twin's centre. */
typedef struct {
    Eye eye;
    double density, px_per_radian;
    Point gaze; /* in the field */
} Chart;

static bool needs_true_angles(const Picture *picture, const SideeyeView *view) {
    return view->is_flat && view->uniform_px == 0 &&
           fmax(view_corner_degrees(view, picture->width, picture->height),
                sideeye_view_eccentricity(view, view->centre_x, view->centre_y)) > NARROW_DEGREES;
}

bool projection_is_needed(const Picture *picture, const SideeyeView *view) {
    return view_density(view) > 1 || needs_true_angles(picture, view);
}

static Point picture_to_twin(const void *density, Point point) {
    return (Point){point.x / *(const double *)density, point.y / *(const double *)density};
}

static Point picture_to_field(const void *opaque, Point point) {
    const Chart *chart = opaque;
    Point angles = eye_angles(&chart->eye, point);
    return (Point){chart->gaze.x + angles.x * chart->px_per_radian,
                   chart->gaze.y + angles.y * chart->px_per_radian};
}

static Point field_to_twin(const void *opaque, Point point) {
    const Chart *chart = opaque;
    Point angles = {(point.x - chart->gaze.x) / chart->px_per_radian,
                    (point.y - chart->gaze.y) / chart->px_per_radian};
    eye_point(&chart->eye, angles, &point);
    return picture_to_twin(&chart->density, point);
}

/* With the picture's middle at (0, 0). */
static Chart chart_of(const Picture *picture, const SideeyeView *view) {
    Chart chart = {.eye = eye_of(view), .density = view_density(view)};
    chart.px_per_radian = fmax(chart.eye.distance_px / chart.density, MIN_PX_PER_RADIAN);
    Point middle = picture_to_field(&chart, (Point){picture->width / 2.0, picture->height / 2.0});
    chart.gaze = (Point){-middle.x, -middle.y};
    return chart;
}

/* Widens `reach` to hold the picture's outline, times `slack`. */
static void cover(Point *reach, const Picture *picture, const SideeyeView *view, double slack) {
    Chart chart = chart_of(picture, view);
    for (int step = 0; step <= OUTLINE_STEPS; step++) {
        Point along = {(double)picture->width * step / OUTLINE_STEPS,
                       (double)picture->height * step / OUTLINE_STEPS};
        const Point sides[] = {
            {along.x, 0}, {along.x, picture->height}, {0, along.y}, {picture->width, along.y}};
        for (int i = 0; i < COUNT_OF(sides); i++) {
            Point place = picture_to_field(&chart, sides[i]);
            *reach = (Point){fmax(reach->x, fabs(place.x) * slack), fmax(reach->y, fabs(place.y) * slack)};
        }
    }
}

/* One size serves every fixation in the picture, so that a moving gaze neither allocates nor shifts the
 * model's random choices. */
static void size_field(Device *device, const Picture *picture, const SideeyeView *view, Picture *field) {
    Point reach = {1, 1};
    cover(&reach, picture, view, 1);
    SideeyeView tried = *view;
    for (int row = 0; row <= 2; row++)
        for (int column = 0; column <= 2; column++) {
            tried.x = picture->width * column / 2.0;
            tried.y = picture->height * row / 2.0;
            cover(&reach, picture, &tried, FIELD_SLACK);
        }
    int width = round_up((int)ceil(2 * reach.x), FIELD_SIZE_STEP_PX);
    int height = round_up((int)ceil(2 * reach.y), FIELD_SIZE_STEP_PX);
    SideeyeError cause;
    if (image_check_size(width, height, &cause))
        device_fail(device, cause.status, "by true angles, %s", cause.message);
    else
        picture_resize(device, field, width, height);
}

/* Keeps a mesh within about a tenth of a pixel of its map. */
static int mesh_step(double px_per_radian) {
    return clamp_int((int)(sqrt(px_per_radian) / 2), RUN_PX, MAX_MESH_STEP_PX) / RUN_PX * RUN_PX;
}

static void show_true_angles(Device *device, Projection *projection, const Picture *picture,
                             const SideeyeView *view) {
    Picture *field = &projection->field;
    size_field(device, picture, view, field);
    Chart chart = chart_of(picture, view);
    chart.gaze.x += field->width / 2.0;
    chart.gaze.y += field->height / 2.0;
    int step = mesh_step(chart.px_per_radian);
    warp_plan(device, &projection->outward, field, projection->shown, step, field_to_twin, &chart);
    warp_plan(device, &projection->back, picture, field, step * (int)chart.density, picture_to_field, &chart);
    warp_project(device, &projection->outward, projection->shown, field);
    projection->shown = field;
    projection->view.x = chart.gaze.x;
    projection->view.y = chart.gaze.y;
    projection->view.pixels_per_degree = chart.px_per_radian * DEGREE;
    projection->view.fovea_px = view->fovea_px * chart.px_per_radian / chart.eye.distance_px;
}

void projection_forget(Projection *projection) {
    projection->twin_density = 0;
}

void projection_begin(Device *device, Projection *projection, const Picture *picture,
                      const SideeyeView *view) {
    double density = view_density(view);
    if (density > 1 && density != projection->twin_density) {
        warp_shrink(device, picture, density, &projection->twin);
        projection->twin_density = density;
    }
    projection->shown = density > 1 ? &projection->twin : picture;
    projection->view = (SideeyeView){.x = view->x / density,
                                     .y = view->y / density,
                                     .fovea_px = view->fovea_px / density,
                                     .seed = view->seed,
                                     .uniform_px = view->uniform_px,
                                     .pixels_per_degree = view_pixels_per_degree(view) / density,
                                     .density = 1};
    if (needs_true_angles(picture, view))
        show_true_angles(device, projection, picture, view);
    else
        warp_plan(device, &projection->back, picture, projection->shown, SIDEEYE_MAX_SIDE, picture_to_twin,
                  &density);
    stopwatch_lap(device, "projection");
}

void projection_end(Device *device, Projection *projection, const Picture *picture, Picture *glance) {
    warp_restore(device, &projection->back, picture, projection->shown, &projection->seen, &projection->view,
                 glance);
    stopwatch_lap(device, "projection");
}

static Point unmoved(const void *user, Point point) {
    (void)user;
    return point;
}

void projection_reserve_field(Device *device, Projection *projection, int width, int height) {
    Picture *field = &projection->field;
    picture_resize(device, field, width, height);
    picture_resize(device, &projection->seen, width, height);
    warp_plan(device, &projection->outward, field, field, projection->outward.mesh.step, unmoved, NULL);
}

void projection_release(Projection *projection) {
    buffer_release(&projection->twin.pixels);
    buffer_release(&projection->field.pixels);
    buffer_release(&projection->seen.pixels);
    warp_release(&projection->outward);
    warp_release(&projection->back);
}
