/* From a description of how pictures are seen to the view of one picture. */
#include "base/error.h"
#include "base/numbers.h"
#include "image/image.h"
#include "viewing/view.h"

#include <stdio.h>

typedef struct {
    const char *name;
    double width_cm, distance_cm;
} Screen;

static const Screen PRESETS[] = {
    [SIDEEYE_PRESET_NONE] = {"a screen", 0, 0},
    [SIDEEYE_PRESET_PHONE] = {"a phone", 7, 33},
    [SIDEEYE_PRESET_LAPTOP] = {"a laptop", 30, 50},
    [SIDEEYE_PRESET_DESKTOP] = {"a desktop monitor", 53, 65},
    [SIDEEYE_PRESET_CAR] = {"a car's display", 29, 75},
};

static Screen screen_of(const SideeyeSetup *setup) {
    Screen screen = PRESETS[setup->preset];
    if (setup->screen_width_cm > 0)
        screen.width_cm = setup->screen_width_cm;
    if (setup->distance_cm > 0)
        screen.distance_cm = setup->distance_cm;
    return screen;
}

static bool are_measures(const SideeyeSetup *setup) {
    const double values[] = {setup->screen_width_cm,   setup->distance_cm, setup->field_degrees,
                             setup->pixels_per_degree, setup->density,     setup->fovea};
    for (int i = 0; i < COUNT_OF(values); i++)
        if (!isfinite(values[i]) || values[i] < 0)
            return false;
    return true;
}

SideeyeStatus sideeye_check_setup(const SideeyeSetup *setup, SideeyeError *error) {
    if ((unsigned)setup->preset >= COUNT_OF(PRESETS) || (unsigned)setup->fovea_unit > SIDEEYE_FOVEA_DEGREES)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the set-up has an unknown preset or unit");
    if (!are_measures(setup))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a set-up's figures must be finite and not negative");
    Screen screen = screen_of(setup);
    bool has_screen = screen.width_cm > 0 || screen.distance_cm > 0;
    if (has_screen + (setup->field_degrees > 0) + (setup->pixels_per_degree > 0) > 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "give only one of a screen, a camera's field of view and pixels per degree");
    if ((screen.width_cm > 0) != (screen.distance_cm > 0))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "a screen needs both its width and its distance, or a preset");
    if (setup->field_degrees >= SIDEEYE_MAX_FIELD_DEGREES)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a field of view must be under %d degrees",
                         SIDEEYE_MAX_FIELD_DEGREES);
    return view_check(
        &(SideeyeView){.pixels_per_degree = setup->pixels_per_degree, .density = setup->density}, error);
}

SideeyeView sideeye_default_view(int width, int height) {
    return (SideeyeView){.x = width / 2.0,
                         .y = height / 2.0,
                         .fovea_px = SIDEEYE_PAPER_FOVEA_PX,
                         .pixels_per_degree = SIDEEYE_PAPER_PIXELS_PER_DEGREE,
                         .density = 1,
                         .centre_x = width / 2.0,
                         .centre_y = height / 2.0};
}

/* The eye's distance over the picture's width, or zero if the picture is not flat. */
static double distance_in_widths(const SideeyeSetup *setup) {
    if (setup->field_degrees > 0)
        return 1 / (2 * tan(setup->field_degrees * DEGREE / 2));
    Screen screen = screen_of(setup);
    return screen.width_cm > 0 ? screen.distance_cm / screen.width_cm : 0;
}

static double fovea_px(const SideeyeSetup *setup, double pixels_per_degree) {
    if (setup->fovea_unit == SIDEEYE_FOVEA_PAPER)
        return SIDEEYE_PAPER_FOVEA_PX * pixels_per_degree / SIDEEYE_PAPER_PIXELS_PER_DEGREE;
    return setup->fovea * (setup->fovea_unit == SIDEEYE_FOVEA_DEGREES ? pixels_per_degree : 1);
}

SideeyeStatus sideeye_setup_view(const SideeyeSetup *setup, int width, int height, SideeyeView *view,
                                 SideeyeError *error) {
    *view = sideeye_default_view(width, height);
    SideeyeStatus status = sideeye_check_setup(setup, error);
    if (!status)
        status = image_check_size(width, height, error);
    if (status)
        return status;
    double distance_px = distance_in_widths(setup) * width;
    view->is_flat = distance_px > 0;
    view->density = fmax(1, setup->density);
    if (view->is_flat)
        view->pixels_per_degree = distance_px * DEGREE;
    else if (setup->pixels_per_degree > 0)
        view->pixels_per_degree = setup->pixels_per_degree;
    else
        view->pixels_per_degree *= view->density;
    view->fovea_px = fovea_px(setup, view->pixels_per_degree);
    status = view_check(view, error);
    return status ? status : view_check_field(view, width, height, error);
}

static int describe_source(const SideeyeSetup *setup, char *text, size_t size) {
    if (sideeye_check_setup(setup, NULL))
        return snprintf(text, size, "a faulty set-up");
    Screen screen = screen_of(setup);
    if (screen.width_cm > 0)
        return snprintf(text, size, "%s %g cm wide at %g cm, %.3g degrees across", screen.name,
                        screen.width_cm, screen.distance_cm,
                        2 * atan2(screen.width_cm / 2, screen.distance_cm) / DEGREE);
    if (setup->field_degrees > 0)
        return snprintf(text, size, "a camera's frame %g degrees across", setup->field_degrees);
    return snprintf(text, size, setup->pixels_per_degree > 0 ? "a constant scale" : "the paper's set-up");
}

void sideeye_describe_setup(const SideeyeSetup *setup, const SideeyeView *view,
                            char text[SIDEEYE_DESCRIPTION_BYTES]) {
    const size_t size = SIDEEYE_DESCRIPTION_BYTES;
    double scale = view_pixels_per_degree(view);
    size_t used = (size_t)describe_source(setup, text, size);
    used += (size_t)snprintf(text + used, size - used, ": %gx picture, %.4g px a degree%s, ",
                             view_density(view), scale, view->is_flat ? " at its centre" : "");
    if (view->uniform_px > 0)
        snprintf(text + used, size - used, "all of it %.3g degrees out",
                 view->uniform_px * view_density(view) / scale);
    else
        snprintf(text + used, size - used, "fovea %.3g degrees (%.4g px)", view->fovea_px / scale,
                 view->fovea_px);
}
