/* Sets each logo alone on a tile, at one size, with the fixation to its left. */
#include "base/error.h"
#include "base/pixels.h"
#include "design/study.h"
#include "tool/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { INK_LEVELS = 12, MIN_TAPS = 4 };

/* The tile's margin leaves room for what a glance moves. */
static const double MARGIN_SIZES = 0.3;
static const double MARGIN_ECCENTRICITIES = 0.06;

typedef struct {
    const SideeyeImage *image;
    uint8_t ground[RGB_BYTES];
    SideeyeRegion ink; /* the box around all that is not ground */
} Logo;

static bool is_ink(const Logo *logo, int x, int y) {
    const uint8_t *pixel = pixel_at(logo->image, x, y);
    for (int c = 0; c < RGB_BYTES; c++)
        if (abs(pixel[c] - logo->ground[c]) > INK_LEVELS)
            return true;
    return false;
}

/* An opaque logo lies on the colour of its corner, unless a background was given. */
static Logo logo_of(const Scene *scene, int32_t given) {
    Logo logo = {.image = &scene->image};
    int32_t ground = scene->info.had_transparency ? scene->info.background : given;
    for (int c = 0; c < RGB_BYTES; c++)
        logo.ground[c] =
            ground == SIDEEYE_AUTO_BACKGROUND ? scene->image.pixels[c] : (uint8_t)(ground >> (16 - 8 * c));
    int left = scene->image.width;
    int top = scene->image.height;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < scene->image.height; y++)
        for (int x = 0; x < scene->image.width; x++)
            if (is_ink(&logo, x, y)) {
                left = x < left ? x : left;
                top = y < top ? y : top;
                right = x >= right ? x + 1 : right;
                bottom = y + 1;
            }
    logo.ink = (SideeyeRegion){left, top, right - left, bottom - top};
    return logo;
}

/* The mean of the logo over what lands on pixel (x, y) of `box`. */
static void sample(const Logo *logo, SideeyeRegion box, int x, int y, uint8_t *pixel) {
    double across = (double)logo->ink.width / box.width;
    double down = (double)logo->ink.height / box.height;
    int taps = (int)fmax(MIN_TAPS, ceil(fmax(across, down)));
    double sums[RGB_BYTES] = {0};
    for (int v = 0; v < taps; v++)
        for (int u = 0; u < taps; u++) {
            const uint8_t *tap = pixel_at(logo->image, logo->ink.x + (int)((x + (u + 0.5) / taps) * across),
                                          logo->ink.y + (int)((y + (v + 0.5) / taps) * down));
            for (int c = 0; c < RGB_BYTES; c++)
                sums[c] += tap[c];
        }
    for (int c = 0; c < RGB_BYTES; c++)
        pixel[c] = (uint8_t)lround(sums[c] / (taps * taps));
}

/* Returns where the logo went. */
static SideeyeRegion paint_tile(const Logo *logo, double size_px, const SideeyeImage *tile) {
    double scale = size_px / fmax(logo->ink.width, logo->ink.height);
    int width = (int)fmax(1, round(logo->ink.width * scale));
    int height = (int)fmax(1, round(logo->ink.height * scale));
    SideeyeRegion box = {(tile->width - width) / 2, (tile->height - height) / 2, width, height};
    for (int y = 0; y < tile->height; y++)
        for (int x = 0; x < tile->width; x++)
            memcpy(pixel_at(tile, x, y), logo->ground, RGB_BYTES);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            sample(logo, box, x, y, pixel_at(tile, box.x + x, box.y + y));
    return box;
}

/* Fills a design for each eccentricity. They share the first one's tile. */
static SideeyeStatus arrange_logo(const Request *request, const Source *source, char letter, Design *designs,
                                  SideeyeError *error) {
    Logo logo = logo_of(&source->scene, request->viewing.background);
    if (logo.ink.width <= 0)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "%s: it is blank, or the same colour as its background",
                         source->name);
    double size_px = request->logo_degrees * SIDEEYE_PAPER_PIXELS_PER_DEGREE;
    double farthest_px =
        request->eccentricities[request->eccentricity_count - 1] * SIDEEYE_PAPER_PIXELS_PER_DEGREE;
    int side = (int)(size_px + 2 * fmax(MARGIN_SIZES * size_px, MARGIN_ECCENTRICITIES * farthest_px));
    Scene scene = {.info = source->scene.info, .view = sideeye_default_view(side, side)};
    if (sideeye_image_create(side, side, &scene.image, error))
        return error->status;
    SideeyeRegion box = paint_tile(&logo, size_px, &scene.image);
    scene.view.seed = request->viewing.seed;
    scene.view.y = box.y + box.height / 2.0;
    for (int i = 0; i < request->eccentricity_count; i++) {
        double degrees = request->eccentricities[i];
        scene.view.x = box.x + box.width / 2.0 - degrees * SIDEEYE_PAPER_PIXELS_PER_DEGREE;
        designs[i] =
            (Design){letter, source->name, scene, .owns_pixels = i == 0, .regions = {box}, .region_count = 1};
        snprintf(designs[i].region_names[0], sizeof designs[i].region_names[0], "%g degrees", degrees);
    }
    return SIDEEYE_OK;
}

SideeyeStatus arrange_logos(Study *study, const Source *sources, int count, SideeyeError *error) {
    int each = study->request->eccentricity_count;
    study->kind = "logos";
    study->map = (SideeyeGrid){0};
    study->count = count * each;
    study->designs = allocate_zeroed((size_t)study->count, sizeof *study->designs);
    for (int i = 0; i < count; i++)
        if (arrange_logo(study->request, &sources[i], design_letter(i), study->designs + i * each, error))
            return error->status;
    return SIDEEYE_OK;
}
