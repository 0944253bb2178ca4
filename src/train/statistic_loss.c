#include "train/statistic_loss.h"

#include <math.h>

static const double SQUARED_ERROR_FLOOR = 1e-3; /* keeps the slope of the root finite */

void statistic_loss_measure(Device *device, StatisticLoss *loss, const Ring *ring, const Buffer *window,
                            const Buffer *target, bool with_gradient) {
    if (!loss->statistics)
        loss->statistics = statistics_create(device);
    statistics_plan(loss->statistics, ring->width, ring->height,
                    pooling_around(ring->gaze_x, ring->gaze_y, ring->fovea));
    statistics_set_target(loss->statistics, target);
    statistics_compare(loss->statistics, window, with_gradient ? &loss->gradient : NULL);
    loss->value = sqrt(statistics_squared_error(loss->statistics) + SQUARED_ERROR_FLOOR);
    loss->gradient_scale = (float)(0.5 / loss->value);
}

void statistic_loss_release(StatisticLoss *loss) {
    statistics_destroy(&loss->statistics);
    buffer_release(&loss->gradient);
}
