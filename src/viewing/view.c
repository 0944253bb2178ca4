#include "viewing/view.h"

#include "base/error.h"

static const double RIGHT_ANGLE_DEGREES = 90;
static const double GRAZING_COSINE = 1e-3; /* a flatter line of sight counts as missing the plane */

static bool is_coordinate(double value) {
    return fabs(value) <= SIDEEYE_MAX_COORDINATE; // false for NaN
}

SideeyeStatus view_check(const SideeyeView *view, SideeyeError *error) {
    if (!is_coordinate(view->x) || !is_coordinate(view->y))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "the fixation must be within %.0f px of the top left corner",
                         SIDEEYE_MAX_COORDINATE);
    if (!is_coordinate(view->centre_x) || !is_coordinate(view->centre_y))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "the centre must be within %.0f px of the top left corner", SIDEEYE_MAX_COORDINATE);
    if (view->fovea_px < 0 || !is_coordinate(view->fovea_px))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the fovea's radius must be from 0 to %.0f px",
                         SIDEEYE_MAX_COORDINATE);
    if (view->density != 0 && !(view->density >= 1 && view->density <= SIDEEYE_MAX_DENSITY))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the density must be from 1 to %d",
                         SIDEEYE_MAX_DENSITY);
    double scale = view->pixels_per_degree;
    if (scale != 0 && !(scale >= SIDEEYE_MIN_PIXELS_PER_DEGREE && scale <= SIDEEYE_MAX_PIXELS_PER_DEGREE))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a degree must be from %g to %g px, not %.3g",
                         SIDEEYE_MIN_PIXELS_PER_DEGREE, SIDEEYE_MAX_PIXELS_PER_DEGREE, scale);
    return SIDEEYE_OK;
}

static double distance_px(const SideeyeView *view) {
    return view_pixels_per_degree(view) / DEGREE;
}

double view_corner_degrees(const SideeyeView *view, int width, int height) {
    double reach =
        hypot(fmax(view->centre_x, width - view->centre_x), fmax(view->centre_y, height - view->centre_y));
    return atan2(reach, distance_px(view)) / DEGREE;
}

SideeyeStatus view_check_field(const SideeyeView *view, int width, int height, SideeyeError *error) {
    double field = view->is_flat ? 2 * view_corner_degrees(view, width, height) : 0;
    if (field > SIDEEYE_MAX_FIELD_DEGREES)
        return error_set(
            error, SIDEEYE_ERROR_LIMIT,
            "the picture spans %.1f degrees from corner to corner, past the limit of %d: crop it to "
            "what is in view",
            field, SIDEEYE_MAX_FIELD_DEGREES);
    return SIDEEYE_OK;
}

static double dot(Direction a, Direction b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Eye eye_of(const SideeyeView *view) {
    Direction gaze = {view->x - view->centre_x, view->y - view->centre_y, distance_px(view)};
    double length = sqrt(dot(gaze, gaze));
    double x = gaze.x / length;
    double y = gaze.y / length;
    double z = gaze.z / length;
    // The shortest rotation from straight ahead, which is Listing's law.
    return (Eye){.centre = {view->centre_x, view->centre_y},
                 .distance_px = gaze.z,
                 .right = {1 - x * x / (1 + z), -x * y / (1 + z), -x},
                 .down = {-x * y / (1 + z), 1 - y * y / (1 + z), -y},
                 .ahead = {x, y, z}};
}

Point eye_angles(const Eye *eye, Point point) {
    Direction sight = {point.x - eye->centre.x, point.y - eye->centre.y, eye->distance_px};
    Point aside = {dot(sight, eye->right), dot(sight, eye->down)};
    double length = sqrt(aside.x * aside.x + aside.y * aside.y);
    double scale = length > 0 ? atan2(length, dot(sight, eye->ahead)) / length : 0;
    return (Point){aside.x * scale, aside.y * scale};
}

bool eye_point(const Eye *eye, Point angles, Point *point) {
    double angle = sqrt(angles.x * angles.x + angles.y * angles.y);
    double scale = angle > 0 ? sin(angle) / angle : 1;
    Direction turn = {angles.x * scale, angles.y * scale, cos(angle)};
    double depth = dot(turn, (Direction){eye->right.z, eye->down.z, eye->ahead.z});
    double reach = eye->distance_px / fmax(depth, GRAZING_COSINE);
    *point = (Point){eye->centre.x + reach * dot(turn, (Direction){eye->right.x, eye->down.x, eye->ahead.x}),
                     eye->centre.y + reach * dot(turn, (Direction){eye->right.y, eye->down.y, eye->ahead.y})};
    return depth > GRAZING_COSINE && angle < M_PI;
}

double sideeye_view_eccentricity(const SideeyeView *view, double x, double y) {
    if (!view->is_flat)
        return hypot(x - view->x, y - view->y) / view_pixels_per_degree(view);
    Eye eye = eye_of(view);
    Point angles = eye_angles(&eye, (Point){x, y});
    return hypot(angles.x, angles.y) / DEGREE;
}

bool sideeye_view_point(const SideeyeView *view, double degrees, double direction_degrees, double *x,
                        double *y) {
    Point offset = {degrees * cos(direction_degrees * DEGREE), degrees * sin(direction_degrees * DEGREE)};
    double scale = view_pixels_per_degree(view);
    Point point = {view->x + offset.x * scale, view->y + offset.y * scale};
    bool exists = true;
    if (view->is_flat) {
        Eye eye = eye_of(view);
        exists = eye_point(&eye, (Point){offset.x * DEGREE, offset.y * DEGREE}, &point);
    }
    *x = point.x;
    *y = point.y;
    return exists;
}

double sideeye_view_offset_px(const SideeyeView *view, double degrees) {
    if (!view->is_flat)
        return degrees * view_pixels_per_degree(view);
    return fabs(degrees) < RIGHT_ANGLE_DEGREES ? distance_px(view) * tan(degrees * DEGREE)
                                               : copysign(INFINITY, degrees);
}
