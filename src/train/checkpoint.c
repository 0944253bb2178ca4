#include "train/checkpoint.h"

#include "base/error.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const PART_KEYS[RECIPE_PARTS] = {"recipe", "pairs"};

/* Weights get passed around, so they name a file but not the user's folders. */
static const char *without_folders(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void describe_pairs(const SideeyeTraining *training, char text[WEIGHTS_NOTE_SIZE]) {
    const SideeyePairs *pairs = &training->pairs;
    const char *maker = pairs->model ? without_folders(pairs->model) : "files";
    // Only ASCII can be cut short and stay valid text.
    int length = (int)strspn(maker, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    snprintf(text, WEIGHTS_NOTE_SIZE,
             "targets from %.*s at %g%%%+g,%g%%%+g, fovea %g, pixel loss %g, fovea loss %g, statistic loss "
             "%g, shape loss "
             "%g, width %d",
             length, maker, 100 * pairs->x.share, pairs->x.px, 100 * pairs->y.share, pairs->y.px,
             pairs->fovea_px, pairs->pixel_weight, pairs->fovea_weight, pairs->statistic_weight,
             pairs->shape_weight, training->width);
}

Recipe recipe_of(const SideeyeTraining *training, double learning_rate, uint64_t pictures_fingerprint) {
    Recipe recipe = {0};
    snprintf(recipe.parts[0], WEIGHTS_NOTE_SIZE,
             "%d steps, batch %d, crop %d, learning rate %g, seed %llu, %d pictures (%016llx)%s",
             training->steps, training->batch, training->crop_px, learning_rate,
             (unsigned long long)training->seed, training->picture_count,
             (unsigned long long)pictures_fingerprint, training->start_path ? ", from earlier weights" : "");
    if (training->pairs.model || training->pairs.targets)
        describe_pairs(training, recipe.parts[1]);
    return recipe;
}

SideeyeStatus checkpoint_write(const char *path, Weights *weights, WeightsPrecision precision,
                               const Recipe *recipe, const SideeyeTrainingProgress *progress,
                               SideeyeError *error) {
    char step[16];
    char loss[32];
    snprintf(step, sizeof step, "%d", progress->step);
    snprintf(loss, sizeof loss, "%.5f", progress->held_out_loss);
    SideeyeStatus status = weights_set_note(weights, "step", step, error);
    if (!status)
        status = weights_set_note(weights, "held_out_loss", loss, error);
    for (int i = 0; !status && i < RECIPE_PARTS && recipe->parts[i][0]; i++)
        status = weights_set_note(weights, PART_KEYS[i], recipe->parts[i], error);
    return status ? status : weights_write(path, weights, precision, error);
}

SideeyeStatus checkpoint_step(const char *path, const Weights *weights, const Recipe *recipe, int *step,
                              SideeyeError *error) {
    const char *saved_step = weights_note(weights, "step");
    long number = saved_step ? strtol(saved_step, NULL, 10) : -1;
    if (number < 0 || number > INT_MAX || !weights_are_checkpoint(weights))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "%s: not a checkpoint", path);
    for (int i = 0; i < RECIPE_PARTS; i++) {
        const char *saved = weights_note(weights, PART_KEYS[i]);
        if (strcmp(saved ? saved : "", recipe->parts[i]) != 0)
            return error_set(error, SIDEEYE_ERROR_ARGUMENT, "%s: was made with \"%s\", not \"%s\"", path,
                             saved ? saved : "", recipe->parts[i]);
    }
    *step = (int)number;
    return SIDEEYE_OK;
}
