#include "tool/viewing.h"

#include <math.h>

static const double MIN_LENGTH_CM = 0.1;
static const double MAX_LENGTH_CM = 1e5;
static const double MIN_FIELD_DEGREES = 0.1;
static const double MAX_FIELD_DEGREES = 150;

/* The words leave out SIDEEYE_PRESET_NONE. */
static bool parse_preset(const Option *option, const char *text) {
    bool found = choice_value.parse(option, text);
    *(SideeyePreset *)option->target += found;
    return found;
}

static const ValueType preset_value = {parse_preset, NULL, NULL};

ViewingOptions viewing_options(Viewing *viewing) {
    *viewing =
        (Viewing){.at = {{50, UNIT_PERCENT}, {50, UNIT_PERCENT}}, .background = SIDEEYE_AUTO_BACKGROUND};
    SideeyeSetup *setup = &viewing->setup;
    return (ViewingOptions){
        .at = {{"at", "X,Y", &fixation_value, &viewing->at,
                "the fixation: pixels or % from the top left, or deg from the centre",
                .low = -SIDEEYE_MAX_COORDINATE, .high = SIDEEYE_MAX_COORDINATE}},
        .seed = {{"seed", "N", &seed_value, &viewing->seed,
                  .help = "each seed gives another, equally likely view"}},
        .setup =
            {
                {"fovea", "R", &fovea_value, setup,
                 "the radius kept as it is: pixels, or as in 2deg (default 1.31deg)",
                 .high = SIDEEYE_MAX_COORDINATE},
                {"screen", "phone|laptop|desktop|car", &preset_value, &setup->preset,
                 .help = "the picture fills the width of such a screen"},
                {"screen-width", "CM", &optional_number_value, &setup->screen_width_cm,
                 "or of a screen this wide", .low = MIN_LENGTH_CM, .high = MAX_LENGTH_CM},
                {"distance", "CM", &optional_number_value, &setup->distance_cm, "from the eye to the screen",
                 .low = MIN_LENGTH_CM, .high = MAX_LENGTH_CM},
                {"fov", "DEGREES", &optional_number_value, &setup->field_degrees,
                 "or a camera's field of view, across the picture's width", .low = MIN_FIELD_DEGREES,
                 .high = MAX_FIELD_DEGREES},
                {"ppd", "N", &optional_number_value, &setup->pixels_per_degree,
                 "or pixels per degree, the same everywhere (default 49 at 1x)",
                 .low = SIDEEYE_MIN_PIXELS_PER_DEGREE, .high = SIDEEYE_MAX_PIXELS_PER_DEGREE},
                {"density", "N", &optional_number_value, &setup->density,
                 "2 for a 2x screenshot (default: what the file says, else 1)", .low = 1,
                 .high = SIDEEYE_MAX_DENSITY},
            },
        .background = {{"background", "COLOUR", &background_value, &viewing->background,
                        .help = "behind transparent parts: white, black or RRGGBB (default auto)"}},
        .viewport = {{"viewport", "WxH[+X+Y]", &viewport_value, &viewing->viewport,
                      "crop a long page to what is on screen, in the file's pixels",
                      .high = SIDEEYE_MAX_SIDE}},
    };
}

static bool misses_a_plane(Coordinate coordinate) {
    const SideeyeView flat = {.is_flat = true};
    return coordinate.unit == UNIT_DEGREES && isinf(sideeye_view_offset_px(&flat, coordinate.value));
}

Exit viewing_check(const Command *command, const Viewing *viewing) {
    SideeyeError error;
    if (sideeye_check_setup(&viewing->setup, &error))
        return usage_error(command, "%s", error.message);
    if (misses_a_plane(viewing->at.x) || misses_a_plane(viewing->at.y))
        return usage_error(command, "--at must be less than 90 degrees from the centre");
    return EXIT_DONE;
}

static double place_px(const SideeyeView *view, Coordinate coordinate, double centre_px, int side_px) {
    return coordinate.unit == UNIT_DEGREES ? centre_px + sideeye_view_offset_px(view, coordinate.value)
                                           : coordinate_px(coordinate, side_px);
}

void view_fixate(SideeyeView *view, Position at, int width, int height) {
    view->x = place_px(view, at.x, view->centre_x, width);
    view->y = place_px(view, at.y, view->centre_y, height);
}
