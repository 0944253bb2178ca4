/* The statistic error between two windows, as a loss. */
#ifndef SIDEEYE_TRAIN_STATISTIC_LOSS_H
#define SIDEEYE_TRAIN_STATISTIC_LOSS_H

#include "cl/view/geometry.h"
#include "vision/statistics/statistics.h"

/* All zeros is a valid start. */
typedef struct {
    Statistics *statistics;
    double value;
    Buffer gradient; /* times gradient_scale, it is the derivative of the value by each value of the window */
    float gradient_scale;
} StatisticLoss;

void statistic_loss_measure(Device *device, StatisticLoss *loss, const Ring *ring, const Buffer *window,
                            const Buffer *target, bool with_gradient);
void statistic_loss_release(StatisticLoss *loss);

#endif
