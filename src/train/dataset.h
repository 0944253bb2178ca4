/* The pictures of a run, and which of them are held out. */
#ifndef SIDEEYE_TRAIN_DATASET_H
#define SIDEEYE_TRAIN_DATASET_H

#include "base/random.h"
#include "sideeye.h"

/* Reads every picture and target once, so that a bad one stops training before it starts. The fingerprint
 * changes with any one's pixels or place in the list, but not with its path. */
SideeyeStatus dataset_check(const SideeyeTraining *training, uint64_t *fingerprint, SideeyeError *error);

/* Refuses a target whose size is not its picture's. The caller frees it, even after a failure. */
SideeyeStatus dataset_read_target(const SideeyeTraining *training, int index, const SideeyeImage *picture,
                                  SideeyeImage *target, SideeyeError *error);

int dataset_held_out_count(int picture_count);

/* No picture is both. */
int dataset_held_out_picture(int picture_count, int number);
int dataset_training_picture(int picture_count, Random *random);

#endif
