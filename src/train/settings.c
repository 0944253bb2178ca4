#include "train/settings.h"

#include "base/error.h"
#include "models/fgn_weights.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { CROP_STEP_PX = 32, MAX_CROP_PX = 1024, MAX_BATCH = 1024 };

SideeyeTraining sideeye_default_training(void) {
    return (SideeyeTraining){.model = fast_objective.model,
                             .pairs = {.x.share = 0.5,
                                       .y.share = 0.5,
                                       .fovea_px = sideeye_default_view(1, 1).fovea_px,
                                       .pixel_weight = 8,
                                       .fovea_weight = 40,
                                       .statistic_weight = 1.25,
                                       .shape_weight = 5},
                             .steps = 12000,
                             .batch = 4,
                             .crop_px = 192,
                             .checkpoint_steps = 500};
}

static SideeyeStatus check_run(const SideeyeTraining *settings, SideeyeError *error) {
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
    if (!(settings->learning_rate >= 0 && settings->learning_rate <= 1))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the learning rate must be from 0 to 1");
    if (!settings->resume && access(settings->checkpoint_path, F_OK) == 0)
        return error_set(error, SIDEEYE_ERROR_FILE, "%s: holds an unfinished run; resume it or remove it",
                         settings->checkpoint_path);
    return SIDEEYE_OK;
}

static SideeyeStatus check_pairs(const SideeyeTraining *settings, SideeyeError *error) {
    const SideeyePairs *pairs = &settings->pairs;
    if (!pairs->targets == !pairs->model)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "fgn learns from targets: give either their files or a model that makes them");
    if (settings->width && (settings->width < FGN_MIN_WIDTH || settings->width > FGN_MAX_WIDTH))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the width must be from %d to %d", FGN_MIN_WIDTH,
                         FGN_MAX_WIDTH);
    double total_weight =
        pairs->pixel_weight + pairs->fovea_weight + pairs->statistic_weight + pairs->shape_weight;
    if (pairs->pixel_weight < 0 || pairs->fovea_weight < 0 || pairs->statistic_weight < 0 ||
        pairs->shape_weight < 0 || !isnormal(total_weight))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "no loss may have a negative weight, and one needs a positive one");
    if (!(fabs(pairs->x.px + pairs->x.share) <= SIDEEYE_MAX_COORDINATE &&
          fabs(pairs->y.px + pairs->y.share) <= SIDEEYE_MAX_COORDINATE && pairs->fovea_px >= 0 &&
          pairs->fovea_px <= SIDEEYE_MAX_COORDINATE))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the targets' fixation or fovea is out of range");
    return SIDEEYE_OK;
}

SideeyeStatus training_check(const SideeyeTraining *settings, const Objective **objective,
                             SideeyeError *error) {
    const char *model = settings->model ? settings->model : "";
    *objective = strcmp(model, pair_objective.model) == 0 ? &pair_objective : &fast_objective;
    if (strcmp(model, (*objective)->model) != 0)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the model to train is fast or fgn, not \"%s\"",
                         model);
    if (*objective == &fast_objective &&
        (settings->width || settings->pairs.targets || settings->pairs.model))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "fast takes no width and no targets; those are for fgn");
    SideeyeStatus status = *objective == &pair_objective ? check_pairs(settings, error) : SIDEEYE_OK;
    return status ? status : check_run(settings, error);
}
