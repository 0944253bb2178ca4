/* Training examples: random crops of a list of pictures, each with a random view. */
#ifndef SIDEEYE_TRAIN_DATASET_H
#define SIDEEYE_TRAIN_DATASET_H

#include "base/random.h"
#include "sideeye.h"

typedef struct {
    const char *const *paths;
    int count;
    int crop_px;
} Dataset;

typedef struct {
    SideeyeImage crop; /* the caller allocates it, crop_px a side */
    SideeyeView view;
} Example;

/* Reads every picture once, so that a bad one stops training before it starts. The fingerprint changes with
 * any picture's pixels or place in the list, but not with its path. */
SideeyeStatus dataset_check(const Dataset *dataset, uint64_t *fingerprint, SideeyeError *error);

int dataset_held_out_count(const Dataset *dataset);

/* Indexes into `paths`. No picture is both. */
int dataset_held_out_picture(const Dataset *dataset, int number);
int dataset_training_picture(const Dataset *dataset, Random *random);

SideeyeStatus dataset_draw(const Dataset *dataset, int picture, Random *random, Example *example,
                           SideeyeError *error);

#endif
