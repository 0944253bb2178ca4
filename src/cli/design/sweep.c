#include "cli/design/sweep.h"

#include "base/error.h"
#include "cli/design/job.h"
#include "tool/pipeline.h"

#include <stdlib.h>

enum { SLOTS = 2 }; /* one view is rendered while the other is kept */

typedef struct {
    const Recipe *recipe;
    SideeyeModel *model;
    Scene scene; /* its fixation moves */
    uint64_t input_hash;
    SideeyeGrid grid;
    KeepView *keep;
    void *user;
    SweptView views[SLOTS];
    SideeyeError render_error, keep_error;
} Sweep;

static int cells_of(SideeyeGrid grid) {
    return grid.columns * grid.rows;
}

static bool render_view(void *user, long cell) {
    Sweep *run = user;
    if (cell == cells_of(run->grid))
        return false;
    const SideeyeImage *picture = &run->scene.image;
    SideeyeError *error = &run->render_error;
    SweptView *swept = &run->views[cell % SLOTS];
    sideeye_fixate_cell(run->grid, (int)cell, picture, &run->scene.view);
    free(swept->record);
    *swept = (SweptView){(int)cell, run->scene.view, swept->glance, NULL};
    if (!swept->glance.pixels && sideeye_image_create(picture->width, picture->height, &swept->glance, error))
        return false;
    return !sideeye_model_render(run->model, &swept->view, &swept->glance, error) &&
           !recipe_record(run->recipe, run->model, &run->scene, run->input_hash, &swept->record, error);
}

static bool keep_view(void *user, long cell) {
    Sweep *run = user;
    if (run->keep(run->user, &run->views[cell % SLOTS], &run->keep_error))
        return false;
    show_views_done((int)cell + 1, cells_of(run->grid));
    return true;
}

SideeyeStatus sweep(const Recipe *recipe, SideeyeModel *model, const Scene *scene, SideeyeGrid grid,
                    KeepView *keep, void *user, SideeyeError *error) {
    if (sideeye_model_set_picture(model, &scene->image, error))
        return error->status;
    Sweep run = {recipe, model, *scene, scene_hash(scene), grid, keep, .user = user};
    if (pipeline_run(&(Pipeline){.stages = {render_view, keep_view}, .slots = SLOTS, .user = &run}))
        *error = run.keep_error.status ? run.keep_error : run.render_error;
    else
        error_set(error, SIDEEYE_ERROR_MEMORY, "cannot start a thread");
    for (int i = 0; i < SLOTS; i++) {
        sideeye_image_free(&run.views[i].glance);
        free(run.views[i].record);
    }
    return error->status;
}
