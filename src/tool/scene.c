#include "tool/scene.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/pixels.h"

#include <stdio.h>
#include <string.h>

enum { TALLEST_SCREEN_WIDTHS = 3, LONG_PAGE_PX = 1200 };

/* In place. A viewport that overhangs the picture is cut to it. */
static SideeyeStatus crop(SideeyeImage *image, Viewport viewport, SideeyeError *error) {
    int width = min_int(viewport.width, image->width - viewport.left);
    int height = min_int(viewport.height, image->height - viewport.top);
    if (width < 1 || height < 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "the viewport starts outside the picture, which is %dx%d", image->width,
                         image->height);
    size_t row_bytes = (size_t)width * RGB_BYTES;
    for (int y = 0; y < height; y++)
        memmove(image->pixels + (size_t)y * row_bytes, pixel_at(image, viewport.left, viewport.top + y),
                row_bytes);
    image->width = width;
    image->height = height;
    return SIDEEYE_OK;
}

static SideeyeStatus find_view(const Viewing *viewing, Scene *scene, SideeyeError *error) {
    int width = scene->image.width;
    int height = scene->image.height;
    scene->setup = viewing->setup;
    if (scene->setup.density == 0)
        scene->setup.density = scene->info.density;
    SideeyeStatus status = sideeye_setup_view(&scene->setup, width, height, &scene->view, error);
    view_fixate(&scene->view, viewing->at, width, height);
    scene->view.seed = viewing->seed;
    scene->view.uniform_px = viewing->uniform_px;
    return status;
}

SideeyeStatus scene_read(const Viewing *viewing, const char *path, Scene *scene, SideeyeError *error) {
    *scene = (Scene){0};
    const SideeyeDecoding decoding = {.background = viewing->background};
    if (sideeye_image_read_with(path, &decoding, &scene->image, &scene->info, error))
        return error->status;
    SideeyeError cause;
    if (!(viewing->viewport.width && crop(&scene->image, viewing->viewport, &cause)) &&
        !find_view(viewing, scene, &cause))
        return SIDEEYE_OK;
    sideeye_image_free(&scene->image);
    return error_set(error, cause.status, "%s: %s", path ? path : "standard input", cause.message);
}

SideeyeStatus scene_of_size(const Viewing *viewing, int width, int height, Scene *scene,
                            SideeyeError *error) {
    *scene = (Scene){.image = {width, height, NULL}, .info = {.density = 1}};
    return find_view(viewing, scene, error);
}

void scene_describe(const Scene *scene, char text[SCENE_DESCRIPTION_BYTES]) {
    char setup[SIDEEYE_DESCRIPTION_BYTES];
    char background[64] = "";
    sideeye_describe_setup(&scene->setup, &scene->view, setup);
    if (scene->info.had_transparency)
        snprintf(background, sizeof background, ", transparency over #%06x",
                 (unsigned)scene->info.background);
    bool is_long = scene->image.height > TALLEST_SCREEN_WIDTHS * scene->image.width &&
                   scene->image.height > LONG_PAGE_PX * scene->view.density;
    snprintf(text, SCENE_DESCRIPTION_BYTES, "assumed %s%s%s", setup, background,
             is_long ? ", and all of a long page in view (see --viewport)" : "");
}
