/* Pictures with their targets, which are read from files or made by a model. */
#ifndef SIDEEYE_TRAIN_PAIRS_H
#define SIDEEYE_TRAIN_PAIRS_H

#include "api/context.h"
#include "vision/picture.h"

/* All zeros is closed. */
typedef struct {
    const SideeyeTraining *training;
    SideeyeModel *maker;
    SideeyeImage *kept; /* each picture's target, from its first use until memory is spent */
    size_t kept_bytes;
    Picture picture, target; /* the pair that was loaded last */
    SideeyeView view;
} Pairs;

void pairs_open(SideeyeContext *context, Pairs *pairs, const SideeyeTraining *training);
void pairs_close(Pairs *pairs);
void pairs_load(Device *device, Pairs *pairs, int index);

#endif
