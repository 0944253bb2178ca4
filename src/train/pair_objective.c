/* `fgn` learns to turn each picture into its target, as in the paper. */
#include "base/numbers.h"
#include "models/fgn_network.h"
#include "train/objective.h"
#include "train/pair_loss.h"
#include "train/pairs.h"
#include "vision/rings.h"

#include <math.h>

/* Adam moves every weight about as far, so a step changes a unit in proportion to its inputs' number. */
static const double RATE_TIMES_WIDTH = 1.6e-3;
static const double MAX_DEFAULT_RATE = 1e-4;

typedef struct {
    Fgn fgn;
    Pairs pairs;
    PairLoss loss;
    Buffer colours, original, target;
} State;

/* Crops that would stick out are moved in, so that borders are seen about as often as the middle. */
static int draw_start(Random *random, int crop, int length) {
    return clamp_int(random_below(random, length + crop / 2) - 3 * crop / 4, 0, length - crop);
}

static double loss(Device *device, void *opaque, int picture, Random *random, bool learn) {
    State *state = opaque;
    Pairs *pairs = &state->pairs;
    pairs_load(device, pairs, picture);
    if (!device_ok(device))
        return NAN;
    int width = min_int(pairs->training->crop_px, pairs->picture.width);
    int height = min_int(pairs->training->crop_px, pairs->picture.height);
    int left = draw_start(random, width, pairs->picture.width);
    Ring crop =
        fgn_window(&pairs->view, left, draw_start(random, height, pairs->picture.height), width, height);
    Ring window = fgn_window_around(&pairs->view, &crop, pairs->picture.width, pairs->picture.height);
    ring_crop(device, &pairs->picture, &window, &state->colours);
    ring_crop(device, &pairs->picture, &crop, &state->original);
    ring_crop(device, &pairs->target, &crop, &state->target);
    fgn_forward(device, &state->fgn, &window, &state->colours, learn ? NETWORK_TRAINING : NETWORK_INFERENCE);
    double value = pair_loss_measure(device, &state->loss, &window, &state->fgn.seen, &crop, &state->original,
                                     &state->target);
    if (learn)
        fgn_backward(device, &state->fgn, &window, &state->loss.gradient, 1);
    return value;
}

static SideeyeStatus first_weights(const SideeyeTraining *training, Weights *weights, SideeyeError *error) {
    const char *path = training->start_path;
    if (!path)
        return fgn_create_weights(training->width ? training->width : FGN_PAPER_WIDTH, training->seed,
                                  weights, error);
    Weights start;
    SideeyeStatus status = weights_read(path, &start, error);
    if (!status)
        status = fgn_widen_weights(&start, path, training->width ? training->width : fgn_width(&start),
                                   training->seed, weights, error);
    weights_free(&start);
    return status;
}

static double default_learning_rate(const Weights *weights) {
    return fmin(MAX_DEFAULT_RATE, RATE_TIMES_WIDTH / fgn_width(weights));
}

static Network *open_objective(SideeyeContext *context, void *opaque, const SideeyeTraining *training,
                               const Weights *weights, const char *name) {
    State *state = opaque;
    state->loss = (PairLoss){.pixel_weight = training->pairs.pixel_weight,
                             .fovea_weight = training->pairs.fovea_weight,
                             .statistic_weight = training->pairs.statistic_weight,
                             .shape_weight = training->pairs.shape_weight};
    pairs_open(context, &state->pairs, training);
    fgn_open(context->device, &state->fgn, weights, name);
    return state->fgn.network;
}

static void release(void *opaque) {
    State *state = opaque;
    fgn_close(&state->fgn);
    pairs_close(&state->pairs);
    pair_loss_release(&state->loss);
    buffer_release(&state->colours);
    buffer_release(&state->original);
    buffer_release(&state->target);
}

const Objective pair_objective = {.model = FGN_MODEL,
                                  .state_bytes = sizeof(State),
                                  .first_weights = first_weights,
                                  .default_learning_rate = default_learning_rate,
                                  .open = open_objective,
                                  .loss = loss,
                                  .release = release};
