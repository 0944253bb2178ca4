#include "cli/render/recipe.h"

#include "base/error.h"
#include "base/pixels.h"
#include "cli/render/mark.h"
#include "cli/render/sheet.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

enum { JSON_DIGITS = 10 };

bool recipe_synthesises(const Recipe *recipe) {
    return strcmp(recipe->model, "ttm") == 0;
}

static SideeyeStatus render(const Recipe *recipe, SideeyeModel *model, SideeyeView view, int nth_seed,
                            SideeyeImage *glance, SideeyeError *error) {
    view.seed += (uint64_t)nth_seed;
    SideeyeStatus status = sideeye_model_render(model, &view, glance, error);
    if (!status && recipe->marks)
        mark_fixation(glance, &view);
    return status;
}

/* Replaces `tile` with the sheet. */
static SideeyeStatus render_sheet(const Recipe *recipe, SideeyeModel *model, SideeyeView view,
                                  SideeyeImage *tile, SideeyeError *error) {
    Sheet sheet;
    SideeyeStatus status = sheet_create(tile, recipe->seeds, view.density, &sheet, error);
    for (int i = 0; i < recipe->seeds && !status; i++) {
        status = render(recipe, model, view, i, tile, error);
        sheet_place(&sheet, i, tile);
    }
    sideeye_image_free(tile);
    *tile = sheet.image;
    return status;
}

Size recipe_output_size(const Recipe *recipe, const Scene *scene) {
    return sheet_size(&scene->image, recipe->seeds, scene->view.density);
}

SideeyeStatus recipe_render(const Recipe *recipe, SideeyeModel *model, const Scene *scene,
                            SideeyeImage *output, SideeyeError *error) {
    const SideeyeImage *picture = &scene->image;
    if (sideeye_image_create(picture->width, picture->height, output, error))
        return error->status;
    SideeyeStatus status = sideeye_model_set_picture(model, picture, error);
    if (!status)
        status = recipe->seeds > 1 ? render_sheet(recipe, model, scene->view, output, error)
                                   : render(recipe, model, scene->view, 0, output, error);
    if (status)
        sideeye_image_free(output);
    return status;
}

uint64_t scene_hash(const Scene *scene) {
    const SideeyeImage *image = &scene->image;
    const double shape[] = {image->width, image->height, scene->info.dots_per_inch};
    return sideeye_hash(sideeye_hash(0, shape, sizeof shape), image->pixels,
                        (size_t)image->width * (size_t)image->height * RGB_BYTES);
}

/* The library's record, with what only the command knows. NULL if memory ran out. */
static char *complete_record(const Recipe *recipe, const Scene *scene, uint64_t input, const char *text) {
    json_t *record = json_loads(text, 0, NULL);
    const Viewport *viewport = &recipe->viewing.viewport;
    int failed = json_object_set_new(record, "input", json_sprintf("%016" PRIx64, input));
    if (recipe->marks)
        failed |= json_object_set_new(record, "mark", json_true());
    if (recipe->seeds > 1)
        failed |= json_object_set_new(record, "seeds", json_integer(recipe->seeds));
    if (viewport->width)
        failed |= json_object_set_new(record, "viewport",
                                      json_sprintf("%dx%d+%d+%d", scene->image.width, scene->image.height,
                                                   viewport->left, viewport->top));
    if (scene->info.had_transparency)
        failed |=
            json_object_set_new(record, "background", json_sprintf("%06x", (unsigned)scene->info.background));
    if (recipe_synthesises(recipe))
        failed |=
            json_object_update_new(record, json_pack("{si sf}", "iterations", recipe->synthesis.iterations,
                                                     "pooling_rate", recipe->synthesis.pooling_rate));
    char *comment = failed ? NULL : json_dumps(record, JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(record);
    return comment;
}

SideeyeStatus recipe_record(const Recipe *recipe, SideeyeModel *model, const Scene *scene, uint64_t input,
                            char **record, SideeyeError *error) {
    *record = NULL;
    char text[SIDEEYE_DESCRIPTION_BYTES];
    if (sideeye_describe_glance(model, &scene->view, text, error))
        return error->status;
    *record = complete_record(recipe, scene, input, text);
    return *record ? SIDEEYE_OK : error_out_of_memory(error);
}
