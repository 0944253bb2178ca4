#include "base/numbers.h"
#include "nn/muon.h"
#include "train/checkpoint.h"
#include "train/cosine_basis.h"
#include "train/dataset.h"
#include "train/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP_STEPS = 40, MAX_HELD_OUT = 100 };
static const double DECAY_SHARE = 0.6; /* of the run, at its end, over which the rate falls linearly */
static const double LAST_RATE_SHARE = 0.01;
static const float MUON_MOMENTUM = 0.95F;
static const float MAX_GRADIENT_NORM = 0.5F;

typedef struct {
    Device *device;
    const SideeyeTraining *settings;
    const Objective *objective;
    void *state; /* the objective's, which owns the network */
    Network *network;
    double peak_rate;
    Recipe recipe;
    Weights weights;
    Adam adam;
    Buffer cosines;
    SideeyeTrainingProgress progress;
} Trainer;

static double example_loss(Trainer *trainer, int picture, Random *random, bool learn) {
    Device *device = trainer->device;
    return device_ok(device) ? trainer->objective->loss(device, trainer->state, picture, random, learn) : NAN;
}

/* The same crops and views every time, whatever the seed, so that runs can be compared. */
static double held_out_loss(Trainer *trainer) {
    int available = dataset_held_out_count(trainer->settings->picture_count);
    int count = min_int(available, MAX_HELD_OUT);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        Random random = random_stream(UINT64_MAX, (uint64_t)i);
        int number = (int)((int64_t)i * available / count);
        sum += example_loss(trainer, dataset_held_out_picture(trainer->settings->picture_count, number),
                            &random, false);
    }
    return sum / count;
}

static double learning_rate(const Trainer *trainer, int step) {
    double warm_up = fmin(1, (double)step / WARM_UP_STEPS);
    double left = 1 - (double)step / trainer->settings->steps;
    return trainer->peak_rate * warm_up * fmin(1, left / DECAY_SHARE + LAST_RATE_SHARE);
}

static void update(Trainer *trainer, int step) {
    Device *device = trainer->device;
    Buffer *parameters = network_parameters(trainer->network);
    cosine_basis_change(device, &trainer->cosines, &trainer->weights, network_gradients(trainer->network),
                        GRADIENTS_TO_COSINES);
    cosine_basis_change(device, &trainer->cosines, &trainer->weights, parameters, TAPS_TO_COSINES);
    float rate = (float)learning_rate(trainer, step);
    float gradient_scale = 1 / (float)trainer->settings->batch;
    if (trainer->objective->uses_muon)
        muon_step(&trainer->adam, &trainer->weights, rate, gradient_scale, MAX_GRADIENT_NORM);
    else
        adam_step(&trainer->adam, rate, gradient_scale, MAX_GRADIENT_NORM);
    cosine_basis_change(device, &trainer->cosines, &trainer->weights, parameters, COSINES_TO_TAPS);
    network_parameters_changed(trainer->network);
}

/* Each step has its own random stream, so a resumed run needs no state beyond the step's number. */
static void take_step(Trainer *trainer) {
    const SideeyeTraining *settings = trainer->settings;
    int step = trainer->progress.step + 1;
    Random random = random_stream(settings->seed, (uint64_t)step);
    double sum = 0;
    network_zero_gradients(trainer->network);
    for (int i = 0; i < settings->batch; i++)
        sum += example_loss(trainer, dataset_training_picture(trainer->settings->picture_count, &random),
                            &random, true);
    update(trainer, step);
    trainer->progress = (SideeyeTrainingProgress){
        .step = step, .steps = settings->steps, .loss = sum / settings->batch, .held_out_loss = NAN};
}

static void save(Trainer *trainer, const char *path, WeightsPrecision precision) {
    network_save(trainer->network, &trainer->weights);
    if (device_ok(trainer->device))
        trainer->progress.saved = !checkpoint_write(path, &trainer->weights, precision, &trainer->recipe,
                                                    &trainer->progress, &trainer->device->error);
}

static void save_checkpoint(Trainer *trainer) {
    adam_save(&trainer->adam, &trainer->weights);
    save(trainer, trainer->settings->checkpoint_path, WEIGHTS_F32);
}

static void save_result(Trainer *trainer) {
    for (int i = 0; i < ADAM_MOMENTS; i++) {
        free(trainer->weights.moments[i]);
        trainer->weights.moments[i] = NULL;
    }
    save(trainer, trainer->settings->weights_path,
         trainer->settings->half_precision ? WEIGHTS_F16 : WEIGHTS_F32);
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
    SideeyeStatus status = settings->resume
                               ? weights_read(settings->checkpoint_path, &trainer->weights, error)
                               : trainer->objective->first_weights(settings, &trainer->weights, error);
    if (!status)
        status = dataset_check(settings, &fingerprint, error);
    if (status)
        return status;
    trainer->peak_rate = settings->learning_rate > 0
                             ? settings->learning_rate
                             : trainer->objective->default_learning_rate(&trainer->weights);
    trainer->recipe = recipe_of(settings, trainer->peak_rate, fingerprint);
    if (!settings->resume)
        return SIDEEYE_OK;
    return checkpoint_step(settings->checkpoint_path, &trainer->weights, &trainer->recipe,
                           &trainer->progress.step, error);
}

static void train_loaded(SideeyeContext *context, Trainer *trainer) {
    const SideeyeTraining *settings = trainer->settings;
    const char *source = settings->resume ? settings->checkpoint_path : settings->start_path;
    trainer->state = device_host_alloc(trainer->device, 1, trainer->objective->state_bytes);
    if (trainer->state)
        trainer->network = trainer->objective->open(context, trainer->state, settings, &trainer->weights,
                                                    source ? source : "seeded weights");
    if (!device_ok(trainer->device))
        return;
    trainer->adam = adam_create(trainer->device, trainer->network);
    if (trainer->objective->uses_muon)
        trainer->adam.beta1 = MUON_MOMENTUM;
    if (settings->resume)
        adam_restore(&trainer->adam, &trainer->weights);
    run(trainer);
}

SideeyeStatus sideeye_train(SideeyeContext *context, const SideeyeTraining *training, SideeyeError *error) {
    Trainer trainer = {.device = context->device, .settings = training, .progress = {.held_out_loss = NAN}};
    SideeyeStatus status = training_check(training, &trainer.objective, error);
    if (!status)
        status = load(&trainer, error);
    if (!status) {
        train_loaded(context, &trainer);
        status = device_finish(trainer.device, error);
    }
    adam_release(&trainer.adam);
    buffer_release(&trainer.cosines);
    if (trainer.state)
        trainer.objective->release(trainer.state);
    free(trainer.state);
    weights_free(&trainer.weights);
    return status;
}
