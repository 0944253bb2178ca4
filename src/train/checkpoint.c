#include "train/checkpoint.h"

#include "base/error.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Recipe recipe_of(const SideeyeTraining *training, uint64_t pictures_fingerprint) {
    Recipe recipe;
    snprintf(recipe.text, sizeof recipe.text,
             "%d steps, batch %d, crop %d, learning rate %g, seed %llu, %d pictures (%016llx)",
             training->steps, training->batch, training->crop_px, training->learning_rate,
             (unsigned long long)training->seed, training->picture_count,
             (unsigned long long)pictures_fingerprint);
    return recipe;
}

SideeyeStatus checkpoint_write(const char *path, Weights *weights, const Recipe *recipe,
                               const SideeyeTrainingProgress *progress, SideeyeError *error) {
    char step[16];
    char loss[32];
    snprintf(step, sizeof step, "%d", progress->step);
    snprintf(loss, sizeof loss, "%.5f", progress->held_out_loss);
    SideeyeStatus status = weights_set_note(weights, "recipe", recipe->text, error);
    if (!status)
        status = weights_set_note(weights, "step", step, error);
    if (!status)
        status = weights_set_note(weights, "held_out_loss", loss, error);
    return status ? status : weights_write(path, weights, WEIGHTS_F32, error);
}

SideeyeStatus checkpoint_read(const char *path, const Recipe *recipe, Weights *weights, int *step,
                              SideeyeError *error) {
    SideeyeStatus status = weights_read(path, weights, error);
    if (status)
        return status;
    const char *saved_recipe = weights_note(weights, "recipe");
    const char *saved_step = weights_note(weights, "step");
    long number = saved_step ? strtol(saved_step, NULL, 10) : -1;
    if (!saved_recipe || number < 0 || number > INT_MAX || !weights->moments[0])
        return error_set(error, SIDEEYE_ERROR_FORMAT, "%s: not a checkpoint", path);
    if (strcmp(saved_recipe, recipe->text) != 0)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "%s: was made with %s, not %s", path, saved_recipe,
                         recipe->text);
    *step = (int)number;
    return SIDEEYE_OK;
}
