#include "train/pair_loss.h"

#include "cl/learn/pair_loss.h"
#include "device/launch.h"
#include "train/shape_loss.h"
#include "vision/rings.h"

#include <stdlib.h>

static double sum_on_host(Device *device, const Buffer *buffer, size_t count) {
    float *values = device_host_alloc(device, count, sizeof *values);
    buffer_read(device, buffer, values, count * sizeof *values);
    double sum = 0;
    for (size_t i = 0; values && i < count; i++)
        sum += values[i];
    free(values);
    return sum;
}

double pair_loss_measure(Device *device, PairLoss *loss, const Ring *window, const Buffer *seen,
                         const Ring *judged, const Buffer *picture, const Buffer *target) {
    JudgedPart part = {window->width,
                       window->height,
                       judged->left - window->left,
                       judged->top - window->top,
                       judged->width,
                       judged->height,
                       judged->gaze_x,
                       judged->gaze_y,
                       judged->fovea};
    buffer_reserve(device, &loss->cut, ring_window_bytes(judged));
    LAUNCH(device, "learn/pair_cut", grid_2d(part.width, part.height), MEMORY(seen), MEMORY(&loss->cut),
           STRUCT(part));
    StatisticLoss *statistics = &loss->statistics;
    if (loss->statistic_weight > 0)
        statistic_loss_measure(device, statistics, judged, &loss->cut, target, true);
    bool has_shape = loss->shape_weight > 0;
    double shape = has_shape ? shape_loss_measure(device, part.width, part.height, picture, &loss->cut,
                                                  target, &loss->shape_slopes)
                             : 0;

    size_t columns = (size_t)window->width;
    double values = 3.0 * part.width * part.height;
    buffer_reserve(device, &loss->gradient, ring_window_bytes(window));
    buffer_reserve(device, &loss->column_sums, columns * sizeof(float));
    LAUNCH(device, "learn/pair_loss", grid_linear(columns), MEMORY(&loss->cut), MEMORY(target),
           MEMORY(&statistics->gradient), MEMORY(has_shape ? &loss->shape_slopes : NULL),
           MEMORY(&loss->gradient), MEMORY(&loss->column_sums), STRUCT(part),
           FLOAT((float)(loss->pixel_weight / values)), FLOAT((float)(loss->fovea_weight / values)),
           FLOAT((float)loss->statistic_weight * statistics->gradient_scale),
           FLOAT((float)loss->shape_weight));
    return sum_on_host(device, &loss->column_sums, columns) + loss->statistic_weight * statistics->value +
           loss->shape_weight * shape;
}

void pair_loss_release(PairLoss *loss) {
    statistic_loss_release(&loss->statistics);
    buffer_release(&loss->cut);
    buffer_release(&loss->shape_slopes);
    buffer_release(&loss->column_sums);
    buffer_release(&loss->gradient);
}
