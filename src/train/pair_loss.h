/* How far a window is from its target: a weighted sum of pixel and statistic errors. */
#ifndef SIDEEYE_TRAIN_PAIR_LOSS_H
#define SIDEEYE_TRAIN_PAIR_LOSS_H

#include "train/statistic_loss.h"

/* Start it with the two weights and zeros. */
typedef struct {
    double pixel_weight, statistic_weight;
    StatisticLoss statistics;
    Buffer cut, column_sums;
    Buffer gradient; /* of the loss, by each value of the window */
} PairLoss;

/* `judged` lies within `window`, and `target` is of its size. */
double pair_loss_measure(Device *device, PairLoss *loss, const Ring *window, const Buffer *seen,
                         const Ring *judged, const Buffer *target);
void pair_loss_release(PairLoss *loss);

#endif
