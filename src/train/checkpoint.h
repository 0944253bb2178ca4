/* A checkpoint is a weights file with the optimiser's state, the step and the recipe. */
#ifndef SIDEEYE_TRAIN_CHECKPOINT_H
#define SIDEEYE_TRAIN_CHECKPOINT_H

#include "nn/weights.h"

/* Everything that decides the course of a run, as text. */
typedef struct {
    char text[WEIGHTS_NOTE_SIZE];
} Recipe;

Recipe recipe_of(const SideeyeTraining *training, uint64_t pictures_fingerprint);

/* Notes the recipe, the step and the loss in `weights`, and writes them. */
SideeyeStatus checkpoint_write(const char *path, Weights *weights, const Recipe *recipe,
                               const SideeyeTrainingProgress *progress, SideeyeError *error);

/* Refuses a checkpoint of another recipe. */
SideeyeStatus checkpoint_read(const char *path, const Recipe *recipe, Weights *weights, int *step,
                              SideeyeError *error);

#endif
