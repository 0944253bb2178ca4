#ifndef SIDEEYE_TRAIN_SETTINGS_H
#define SIDEEYE_TRAIN_SETTINGS_H

#include "train/objective.h"

/* Refuses settings that are out of range or do not go together, and finds the model's objective. */
SideeyeStatus training_check(const SideeyeTraining *settings, const Objective **objective,
                             SideeyeError *error);

#endif
