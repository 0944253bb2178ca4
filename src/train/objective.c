#include "train/objective.h"

#include "vision/rings.h"

#include <math.h>

static const double SQUARED_ERROR_FLOOR = 1e-3; /* keeps the slope of the root finite */

void objective_open(Device *device, Objective *objective, const Weights *weights, const char *name) {
    refiner_open(device, &objective->refiner, weights, name);
    objective->statistics = statistics_create(device);
}

void objective_close(Objective *objective) {
    refiner_close(&objective->refiner);
    statistics_destroy(&objective->statistics);
    buffer_release(&objective->crop.pixels);
    buffer_release(&objective->window);
    buffer_release(&objective->gradient);
}

double objective_loss(Device *device, Objective *objective, const Example *example, bool learn) {
    picture_upload(device, &objective->crop, &example->crop);
    Ring ring = ring_plan(&objective->crop, &example->view, 0);
    ring_crop(device, &objective->crop, &ring, &objective->window);
    refiner_forward(device, &objective->refiner, &ring, &objective->window, NETWORK_TRAINING);

    Statistics *statistics = objective->statistics;
    statistics_plan(statistics, ring.width, ring.height,
                    pooling_around(ring.gaze_x, ring.gaze_y, ring.fovea));
    statistics_set_target(statistics, &objective->window);
    statistics_compare(statistics, &objective->refiner.refined, learn ? &objective->gradient : NULL);
    double loss = sqrt(statistics_squared_error(statistics) + SQUARED_ERROR_FLOOR);
    if (learn)
        refiner_backward(device, &objective->refiner, &ring, &objective->gradient, (float)(0.5 / loss));
    return loss;
}
