/* A checkpoint is a weights file with the optimiser's state, the step and the recipe. */
#ifndef SIDEEYE_TRAIN_CHECKPOINT_H
#define SIDEEYE_TRAIN_CHECKPOINT_H

#include "nn/weights.h"

enum { RECIPE_PARTS = 2 };

/* Everything that decides the course of a run, as text: the steps and pictures, then the pairs, if any. */
typedef struct {
    char parts[RECIPE_PARTS][WEIGHTS_NOTE_SIZE];
} Recipe;

Recipe recipe_of(const SideeyeTraining *training, double learning_rate, uint64_t pictures_fingerprint);

/* Notes the recipe, the step and the loss in `weights`, and writes them. */
SideeyeStatus checkpoint_write(const char *path, Weights *weights, WeightsPrecision precision,
                               const Recipe *recipe, const SideeyeTrainingProgress *progress,
                               SideeyeError *error);

/* Refuses what is not a checkpoint of this recipe. `path` is for messages. */
SideeyeStatus checkpoint_step(const char *path, const Weights *weights, const Recipe *recipe, int *step,
                              SideeyeError *error);

#endif
