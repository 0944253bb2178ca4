/* The loss of `fast` on one example: the statistic error of its result against the crop. */
#ifndef SIDEEYE_TRAIN_OBJECTIVE_H
#define SIDEEYE_TRAIN_OBJECTIVE_H

#include "models/refiner.h"
#include "train/dataset.h"
#include "vision/picture.h"
#include "vision/statistics/statistics.h"

/* All zeros is closed. */
typedef struct {
    Refiner refiner;
    Statistics *statistics;
    Picture crop;
    Buffer window, gradient;
} Objective;

void objective_open(Device *device, Objective *objective, const Weights *weights, const char *name);
void objective_close(Objective *objective);

/* If `learn`, it also adds the loss's gradient to the network's. */
double objective_loss(Device *device, Objective *objective, const Example *example, bool learn);

#endif
