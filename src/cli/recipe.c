#include "cli/recipe.h"

#include "cli/mark.h"
#include "cli/sheet.h"

#include <jansson.h>
#include <string.h>

enum { JSON_DIGITS = 10 };

bool recipe_synthesises(const Recipe *recipe) {
    return strcmp(recipe->model, "ttm") == 0;
}

/* Over the scene's image, of which the model has a copy. */
static SideeyeStatus render(const Recipe *recipe, SideeyeModel *model, Scene *scene, int nth_seed,
                            SideeyeError *error) {
    SideeyeView view = scene->view;
    view.seed += (uint64_t)nth_seed;
    SideeyeStatus status = sideeye_model_render(model, &view, &scene->image, error);
    if (!status && recipe->marks)
        mark_fixation(&scene->image, &view);
    return status;
}

static SideeyeStatus render_sheet(const Recipe *recipe, SideeyeModel *model, Scene *scene,
                                  SideeyeError *error) {
    Sheet sheet;
    SideeyeStatus status = sheet_create(&scene->image, recipe->seeds, scene->view.density, &sheet, error);
    for (int i = 0; i < recipe->seeds && !status; i++) {
        status = render(recipe, model, scene, i, error);
        sheet_place(&sheet, i, &scene->image);
    }
    sideeye_image_free(&scene->image);
    scene->image = sheet.image;
    return status;
}

/* The library's record, with what only the command knows. NULL if memory ran out. */
static char *complete_record(const Recipe *recipe, const Scene *scene, const char *text) {
    json_t *record = json_loads(text, 0, NULL);
    const Viewport *viewport = &recipe->viewing.viewport;
    int failed = 0;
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

SideeyeStatus recipe_apply(const Recipe *recipe, SideeyeModel *model, Scene *scene, char **comment,
                           SideeyeError *error) {
    *comment = NULL;
    char record[SIDEEYE_DESCRIPTION_BYTES];
    if (sideeye_describe_glance(model, &scene->view, record, error) ||
        sideeye_model_set_picture(model, &scene->image, error))
        return error->status;
    *comment = complete_record(recipe, scene, record);
    if (!*comment) {
        *error = (SideeyeError){SIDEEYE_ERROR_MEMORY, "out of memory"};
        return error->status;
    }
    return recipe->seeds > 1 ? render_sheet(recipe, model, scene, error)
                             : render(recipe, model, scene, 0, error);
}
