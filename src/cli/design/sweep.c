#include "cli/design/sweep.h"

#include "base/error.h"
#include "cli/design/job.h"

#include <pthread.h>
#include <stdlib.h>

enum { TURNS = 2 }; /* one view is rendered while the other is kept */

typedef struct {
    KeepView *keep;
    void *user;
    const SweptView *view; /* NULL while no thread is running */
    pthread_t thread;
    SideeyeStatus status;
    SideeyeError error;
} Keeper;

static void *keep_view(void *opaque) {
    Keeper *keeper = opaque;
    keeper->status = keeper->keep(keeper->user, keeper->view, &keeper->error);
    return NULL;
}

static SideeyeStatus keeper_wait(Keeper *keeper, SideeyeError *error) {
    if (keeper->view)
        pthread_join(keeper->thread, NULL);
    keeper->view = NULL;
    if (keeper->status)
        *error = keeper->error;
    return keeper->status;
}

static SideeyeStatus keeper_start(Keeper *keeper, const SweptView *view, SideeyeError *error) {
    if (keeper_wait(keeper, error))
        return error->status;
    keeper->view = view;
    if (pthread_create(&keeper->thread, NULL, keep_view, keeper) == 0)
        return SIDEEYE_OK;
    keeper->view = NULL;
    return error_set(error, SIDEEYE_ERROR_MEMORY, "cannot start a thread");
}

static SideeyeStatus render_view(SideeyeModel *model, const SideeyeImage *picture, SweptView *swept,
                                 SideeyeError *error) {
    if (!swept->glance.pixels && sideeye_image_create(picture->width, picture->height, &swept->glance, error))
        return error->status;
    return sideeye_model_render(model, &swept->view, &swept->glance, error);
}

SideeyeStatus sweep(const Recipe *recipe, SideeyeModel *model, const Scene *scene, SideeyeGrid grid,
                    KeepView *keep, void *user, SideeyeError *error) {
    SweptView views[TURNS] = {0};
    Keeper keeper = {.keep = keep, .user = user};
    Scene moved = *scene;
    uint64_t input = scene_hash(scene);
    int cells = grid.columns * grid.rows;
    SideeyeStatus status = sideeye_model_set_picture(model, &scene->image, error);
    for (int cell = 0; cell < cells && !status; cell++) {
        SweptView *swept = &views[cell % TURNS];
        sideeye_fixate_cell(grid, cell, &scene->image, &moved.view);
        free(swept->record);
        *swept = (SweptView){cell, moved.view, swept->glance, NULL};
        status = render_view(model, &scene->image, swept, error);
        status = status ? status : recipe_record(recipe, model, &moved, input, &swept->record, error);
        status = status ? status : keeper_start(&keeper, swept, error);
        show_views_done(cell + 1, cells);
    }
    if (keeper_wait(&keeper, error))
        status = error->status;
    for (int i = 0; i < TURNS; i++) {
        sideeye_image_free(&views[i].glance);
        free(views[i].record);
    }
    return status;
}
