#include "web/engine.h"

#include "base/error.h"
#include "base/pixels.h"
#include "tool/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_WIDTH_PX = 512, WARM_UP_HEIGHT_PX = 16, MAX_FOVEA_PX = 600 };

typedef struct Waiter {
    const Task *task;
    struct Waiter *next;
} Waiter;

struct Engine {
    pthread_mutex_t lock; /* over the next four */
    pthread_cond_t changed;
    Waiter *waiters; /* in the order of their turns */
    /* Whether a background task, and an urgent one, holds a glance. One of each may, so the device need not
     * wait for the other's encoder. */
    bool has_glance[2];
    const Task *running; /* its thread owns the rest */
    SideeyeContext *context;
    SideeyeModel *models[NAMED_MODEL_COUNT]; /* each is opened when first asked for */
    Key loaded[NAMED_MODEL_COUNT];           /* the id of each one's picture, or empty */
};

static void join_queue(Engine *engine, Waiter *waiter) {
    Waiter **place = &engine->waiters;
    while (*place && ((*place)->task->is_urgent || !waiter->task->is_urgent))
        place = &(*place)->next;
    waiter->next = *place;
    *place = waiter;
}

static void leave_queue(Engine *engine, const Waiter *waiter) {
    Waiter **place = &engine->waiters;
    while (*place != waiter)
        place = &(*place)->next;
    *place = waiter->next;
}

static bool must_wait(const Engine *engine, const Waiter *waiter) {
    return engine->running || engine->waiters != waiter || engine->has_glance[waiter->task->is_urgent];
}

/* Takes the device, and the room for a glance. False if the task stopped being wanted first. */
static bool take_turn(Engine *engine, const Task *task) {
    Waiter waiter = {.task = task};
    bool is_wanted = true;
    pthread_mutex_lock(&engine->lock);
    join_queue(engine, &waiter);
    while ((is_wanted = task->is_wanted(task->user)) && must_wait(engine, &waiter))
        pthread_cond_wait(&engine->changed, &engine->lock);
    leave_queue(engine, &waiter);
    if (is_wanted) {
        engine->running = task;
        engine->has_glance[task->is_urgent] = true;
    } else {
        pthread_cond_broadcast(&engine->changed);
    }
    pthread_mutex_unlock(&engine->lock);
    return is_wanted;
}

static void return_device(Engine *engine) {
    pthread_mutex_lock(&engine->lock);
    engine->running = NULL;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

static void return_room(Engine *engine, const Task *task) {
    pthread_mutex_lock(&engine->lock);
    engine->has_glance[task->is_urgent] = false;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

/* Also wakes the queue, so that abandoned requests leave it during a long view. */
static bool may_go_on(void *opaque) {
    Engine *engine = opaque;
    pthread_mutex_lock(&engine->lock);
    const Task *task = engine->running;
    bool must_yield = !task->is_urgent && engine->waiters && engine->waiters->task->is_urgent;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    return !must_yield && task->is_wanted(task->user);
}

static SideeyeStatus load_picture(SideeyeModel *model, Key *loaded, const Task *task, SideeyeError *error) {
    if (task->picture_id && strcmp(loaded->digits, task->picture_id->digits) == 0)
        return SIDEEYE_OK;
    SideeyeStatus status = sideeye_model_set_picture(model, task->picture, error);
    *loaded = !status && task->picture_id ? *task->picture_id : (Key){""};
    return status;
}

static SideeyeStatus render(Engine *engine, const Task *task, SideeyeImage *glance,
                            char description[SIDEEYE_DESCRIPTION_BYTES], SideeyeError *error) {
    ptrdiff_t place = task->model - named_models;
    SideeyeModel **model = &engine->models[place];
    bool may_stop = !task->is_urgent || task->model->is_slow;
    if ((!*model && sideeye_model_open(engine->context, task->model->name, model, error)) ||
        sideeye_describe_glance(*model, &task->view, description, error) ||
        sideeye_image_create(task->picture->width, task->picture->height, glance, error) ||
        load_picture(*model, &engine->loaded[place], task, error))
        return error->status;
    return sideeye_model_render_while(*model, &task->view, may_stop ? may_go_on : NULL, engine, glance,
                                      error);
}

static SideeyeStatus use_turn(Engine *engine, const Task *task, SideeyeError *error) {
    SideeyeImage glance = {0};
    char description[SIDEEYE_DESCRIPTION_BYTES];
    SideeyeStatus status = render(engine, task, &glance, description, error);
    return_device(engine);
    status = status ? status : task->keep(task->user, &glance, description, error);
    sideeye_image_free(&glance);
    return_room(engine, task);
    return status;
}

static SideeyeStatus check_cost(const Task *task, SideeyeError *error) {
    int limit = task->model->max_pixels;
    if (limit && task->picture->width * task->picture->height > limit)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "the model %s takes up to %g million pixels here: choose another model",
                         task->model->name, limit / 1e6);
    if (task->view.fovea_px > MAX_FOVEA_PX * task->view.density)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "a fovea of %.0f px is past the limit of %.0f px here: check the viewing set-up",
                         task->view.fovea_px, MAX_FOVEA_PX * task->view.density);
    return SIDEEYE_OK;
}

SideeyeStatus engine_run(Engine *engine, const Task *task, SideeyeError *error) {
    if (check_cost(task, error))
        return error->status;
    while (take_turn(engine, task)) {
        SideeyeStatus status = use_turn(engine, task, error);
        if (status != SIDEEYE_STOPPED)
            return status;
    }
    return error_set(error, SIDEEYE_STOPPED, "the request was abandoned");
}

/* A flat screen at 2x needs every kernel that the default model has. */
static SideeyeStatus warm_up(SideeyeModel *model, SideeyeError *error) {
    uint8_t pixels[RGB_BYTES * WARM_UP_WIDTH_PX * WARM_UP_HEIGHT_PX] = {0};
    SideeyeImage picture = {WARM_UP_WIDTH_PX, WARM_UP_HEIGHT_PX, pixels};
    SideeyeView view;
    if (sideeye_setup_view(&(SideeyeSetup){.preset = SIDEEYE_PRESET_DESKTOP, .density = 2}, picture.width,
                           picture.height, &view, error))
        return error->status;
    view.x = -picture.width;
    return sideeye_foveate(model, &picture, &view, &picture, error);
}

SideeyeStatus engine_open(const SideeyeSettings *settings, Engine **handle, SideeyeError *error) {
    Engine *engine = *handle = allocate_zeroed(1, sizeof *engine);
    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->changed, NULL);
    if (!sideeye_open(settings, &engine->context, error) &&
        !sideeye_model_open(engine->context, named_models->name, engine->models, error) &&
        !warm_up(engine->models[0], error))
        return SIDEEYE_OK;
    engine_close(handle);
    return error->status;
}

void engine_close(Engine **handle) {
    Engine *engine = *handle;
    for (int i = 0; i < NAMED_MODEL_COUNT; i++)
        sideeye_model_close(&engine->models[i]);
    sideeye_close(&engine->context);
    pthread_cond_destroy(&engine->changed);
    pthread_mutex_destroy(&engine->lock);
    free(engine);
    *handle = NULL;
}
