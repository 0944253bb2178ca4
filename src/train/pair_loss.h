/* How far a window is from its target: a weighted sum of pixel, statistic and shape errors. */
#ifndef SIDEEYE_TRAIN_PAIR_LOSS_H
#define SIDEEYE_TRAIN_PAIR_LOSS_H

#include "train/statistic_loss.h"

/* Start it with the weights and zeros. */
typedef struct {
    double pixel_weight, fovea_weight, statistic_weight, shape_weight;
    StatisticLoss statistics;
    Buffer cut, column_sums, shape_slopes;
    Buffer gradient; /* of the loss, by each value of the window */
} PairLoss;

/* `judged` lies within `window`, and `picture` and `target` are of its size. */
double pair_loss_measure(Device *device, PairLoss *loss, const Ring *window, const Buffer *seen,
                         const Ring *judged, const Buffer *picture, const Buffer *target);
void pair_loss_release(PairLoss *loss);

#endif
