#include "api/context.h"
#include "base/error.h"
#include "base/numbers.h"
#include "nn/adam.h"
#include "train/checkpoint.h"
#include "train/objective.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WARM_UP_STEPS = 40, CROP_STEP_PX = 32, MAX_CROP_PX = 1024, MAX_BATCH = 1024, MAX_HELD_OUT = 100 };
static const double DECAY_SHARE = 0.6; /* of the run, at its end, over which the rate falls linearly */
static const double LAST_RATE_SHARE = 0.01;
static const float MAX_GRADIENT_NORM = 0.5F;

typedef struct {
    Device *device;
    const SideeyeTraining *settings;
    Dataset dataset;
    Recipe recipe;
    Weights weights;
    Objective objective;
    Adam adam;
    Example example;
    SideeyeTrainingProgress progress;
} Trainer;

SideeyeTraining sideeye_default_training(void) {
    return (SideeyeTraining){
        .steps = 10000, .batch = 4, .crop_px = 192, .checkpoint_steps = 500, .learning_rate = 2e-3};
}

static SideeyeStatus check_settings(const SideeyeTraining *settings, SideeyeError *error) {
    if (settings->picture_count < 2)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "training needs at least 2 pictures, one to hold out");
    if (!settings->weights_path || !settings->checkpoint_path)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "training needs paths for its weights and checkpoint");
    if (settings->steps < 1 || settings->checkpoint_steps < 1)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "step counts must be at least 1");
    if (settings->batch < 1 || settings->batch > MAX_BATCH)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the batch must be from 1 to %d", MAX_BATCH);
    if (settings->crop_px < CROP_STEP_PX || settings->crop_px > MAX_CROP_PX ||
        settings->crop_px % CROP_STEP_PX)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the crop must be a multiple of %d px, up to %d",
                         CROP_STEP_PX, MAX_CROP_PX);
    if (!(settings->learning_rate > 0 && settings->learning_rate <= 1))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the learning rate must be above 0 and at most 1");
    if (!settings->resume && access(settings->checkpoint_path, F_OK) == 0)
        return error_set(error, SIDEEYE_ERROR_FILE, "%s: holds an unfinished run; resume it or remove it",
                         settings->checkpoint_path);
    return SIDEEYE_OK;
}

static double example_loss(Trainer *trainer, int picture, Random *random, bool learn) {
    Device *device = trainer->device;
    if (!device_ok(device) ||
        dataset_draw(&trainer->dataset, picture, random, &trainer->example, &device->error))
        return NAN;
    return objective_loss(device, &trainer->objective, &trainer->example, learn);
}

/* The same crops and views every time, whatever the seed, so that runs can be compared. */
static double held_out_loss(Trainer *trainer) {
    int available = dataset_held_out_count(&trainer->dataset);
    int count = min_int(available, MAX_HELD_OUT);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        Random random = random_stream(UINT64_MAX, (uint64_t)i);
        int number = (int)((int64_t)i * available / count);
        sum += example_loss(trainer, dataset_held_out_picture(&trainer->dataset, number), &random, false);
    }
    return sum / count;
}

static double learning_rate(const SideeyeTraining *settings, int step) {
    double warm_up = fmin(1, (double)step / WARM_UP_STEPS);
    double left = 1 - (double)step / settings->steps;
    return settings->learning_rate * warm_up * fmin(1, left / DECAY_SHARE + LAST_RATE_SHARE);
}

/* Each step has its own random stream, so a resumed run needs no state beyond the step's number. */
static void take_step(Trainer *trainer) {
    const SideeyeTraining *settings = trainer->settings;
    int step = trainer->progress.step + 1;
    Random random = random_stream(settings->seed, (uint64_t)step);
    double sum = 0;
    network_zero_gradients(trainer->objective.refiner.network);
    for (int i = 0; i < settings->batch; i++)
        sum += example_loss(trainer, dataset_training_picture(&trainer->dataset, &random), &random, true);
    adam_step(&trainer->adam, (float)learning_rate(settings, step), 1 / (float)settings->batch,
              MAX_GRADIENT_NORM);
    trainer->progress = (SideeyeTrainingProgress){
        .step = step, .steps = settings->steps, .loss = sum / settings->batch, .held_out_loss = NAN};
}

static void save(Trainer *trainer, const char *path) {
    network_save(trainer->objective.refiner.network, &trainer->weights);
    if (device_ok(trainer->device))
        trainer->progress.saved = !checkpoint_write(path, &trainer->weights, &trainer->recipe,
                                                    &trainer->progress, &trainer->device->error);
}

static void save_checkpoint(Trainer *trainer) {
    adam_save(&trainer->adam, &trainer->weights);
    save(trainer, trainer->settings->checkpoint_path);
}

static void save_result(Trainer *trainer) {
    for (int i = 0; i < ADAM_MOMENTS; i++) {
        free(trainer->weights.moments[i]);
        trainer->weights.moments[i] = NULL;
    }
    save(trainer, trainer->settings->weights_path);
    if (device_ok(trainer->device))
        remove(trainer->settings->checkpoint_path);
}

static void run(Trainer *trainer) {
    const SideeyeTraining *settings = trainer->settings;
    SideeyeTrainingProgress *progress = &trainer->progress;
    while (progress->step < settings->steps && device_ok(trainer->device)) {
        take_step(trainer);
        // The first step saves too, so that a path which cannot be written costs no training.
        if (progress->step % settings->checkpoint_steps == 0 || progress->step == 1 ||
            progress->step == settings->steps) {
            progress->held_out_loss = held_out_loss(trainer);
            save_checkpoint(trainer);
        }
        if (device_ok(trainer->device) && settings->progress &&
            !settings->progress(settings->user, progress) && progress->step < settings->steps) {
            save_checkpoint(trainer);
            device_fail(trainer->device, SIDEEYE_STOPPED, "stopped after step %d of %d", progress->step,
                        settings->steps);
        }
    }
    if (device_ok(trainer->device))
        save_result(trainer);
}

static SideeyeStatus load(Trainer *trainer, SideeyeError *error) {
    const SideeyeTraining *settings = trainer->settings;
    uint64_t fingerprint = 0;
    SideeyeStatus status = dataset_check(&trainer->dataset, &fingerprint, error);
    if (!status)
        status = sideeye_image_create(settings->crop_px, settings->crop_px, &trainer->example.crop, error);
    if (status)
        return status;
    trainer->recipe = recipe_of(settings, fingerprint);
    return settings->resume ? checkpoint_read(settings->checkpoint_path, &trainer->recipe, &trainer->weights,
                                              &trainer->progress.step, error)
                            : refiner_create_weights(settings->seed, &trainer->weights, error);
}

static void train_loaded(Trainer *trainer) {
    objective_open(trainer->device, &trainer->objective, &trainer->weights,
                   trainer->settings->checkpoint_path);
    if (!device_ok(trainer->device))
        return;
    trainer->adam = adam_create(trainer->device, trainer->objective.refiner.network);
    if (trainer->settings->resume)
        adam_restore(&trainer->adam, &trainer->weights);
    run(trainer);
}

SideeyeStatus sideeye_train(SideeyeContext *context, const SideeyeTraining *training, SideeyeError *error) {
    SideeyeStatus status = check_settings(training, error);
    if (status)
        return status;
    Trainer trainer = {.device = context->device,
                       .settings = training,
                       .dataset = {training->pictures, training->picture_count, training->crop_px},
                       .progress = {.held_out_loss = NAN}};
    status = load(&trainer, error);
    if (!status) {
        train_loaded(&trainer);
        status = device_finish(trainer.device, error);
    }
    adam_release(&trainer.adam);
    objective_close(&trainer.objective);
    weights_free(&trainer.weights);
    sideeye_image_free(&trainer.example.crop);
    return status;
}
