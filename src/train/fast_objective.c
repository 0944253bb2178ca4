/* `fast` needs no targets: its loss is the statistic error of its result against the crop it was given. */
#include "base/numbers.h"
#include "models/refiner.h"
#include "train/objective.h"
#include "train/statistic_loss.h"
#include "vision/rings.h"

#include <math.h>

enum { SHRUNK_ONE_IN = 5, INVERTED_ONE_IN = 8 };
static const double LEARNING_RATE = 2e-3;
static const float MIN_FOVEA_PX = 16;
static const float MAX_FOVEA_PX = 160;
static const float MIN_ECCENTRICITY_PX = 70;
static const float MAX_ECCENTRICITY_PX = 340; /* at the crop's centre; its far side reaches a ring's end */

typedef struct {
    const SideeyeTraining *training;
    Refiner refiner;
    StatisticLoss statistics;
    SideeyeImage crop;
    Picture picture;
    Buffer window;
} State;

/* Some crops are at half size, as the outer rings see a picture. Small pictures are mirrored to fill them. */
static void cut_crop(const SideeyeImage *image, Random *random, SideeyeImage *crop) {
    int side = crop->width;
    bool can_shrink = min_int(image->width, image->height) >= 2 * side;
    int step = random_below(random, SHRUNK_ONE_IN) == 0 && can_shrink ? 2 : 1;
    int left = random_below(random, max_int(1, image->width - step * side + 1));
    int top = random_below(random, max_int(1, image->height - step * side + 1));
    bool flipped = random_below(random, 2);
    bool inverted = random_below(random, INVERTED_ONE_IN) == 0; // dark themes
    uint8_t *next = crop->pixels;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            size_t column = (size_t)mirror_index(left + step * (flipped ? side - 1 - x : x), image->width);
            size_t row = (size_t)mirror_index(top + step * y, image->height);
            const uint8_t *upper = image->pixels + 3 * (row * (size_t)image->width + column);
            const uint8_t *lower = upper + (size_t)(step - 1) * 3 * (size_t)image->width;
            for (int channel = 0, beside = 3 * (step - 1); channel < 3; channel++) {
                int level = (upper[channel] + upper[channel + beside] + lower[channel] +
                             lower[channel + beside] + 2) /
                            4;
                *next++ = (uint8_t)(inverted ? UINT8_MAX - level : level);
            }
        }
}

static SideeyeView draw_view(int side, Random *random) {
    float fovea = MIN_FOVEA_PX * powf(MAX_FOVEA_PX / MIN_FOVEA_PX, random_between(random, 0, 1));
    float distance =
        distance_at_eccentricity(random_between(random, MIN_ECCENTRICITY_PX, MAX_ECCENTRICITY_PX), fovea);
    double angle = random_between(random, 0, 2 * (float)M_PI);
    return (SideeyeView){.x = side / 2.0 + distance * cos(angle),
                         .y = side / 2.0 + distance * sin(angle),
                         .fovea_px = fovea,
                         .seed = random_bits(random)};
}

static double loss(Device *device, void *opaque, int picture, Random *random, bool learn) {
    State *state = opaque;
    SideeyeImage image;
    if (sideeye_image_read(state->training->pictures[picture], &image, &device->error))
        return NAN;
    cut_crop(&image, random, &state->crop);
    sideeye_image_free(&image);
    SideeyeView view = draw_view(state->crop.width, random);
    picture_upload(device, &state->picture, &state->crop);
    Ring ring = ring_plan(&state->picture, &view, 0);
    ring_crop(device, &state->picture, &ring, &state->window);
    refiner_forward(device, &state->refiner, &ring, &state->window, NETWORK_TRAINING);
    StatisticLoss *statistics = &state->statistics;
    statistic_loss_measure(device, statistics, &ring, &state->refiner.refined, &state->window, learn);
    if (learn)
        refiner_backward(device, &state->refiner, &ring, &statistics->gradient, statistics->gradient_scale);
    return statistics->value;
}

static SideeyeStatus first_weights(const SideeyeTraining *training, Weights *weights, SideeyeError *error) {
    return training->start_path ? weights_read(training->start_path, weights, error)
                                : refiner_create_weights(training->seed, weights, error);
}

static double default_learning_rate(const Weights *weights) {
    (void)weights;
    return LEARNING_RATE;
}

static Network *open_objective(SideeyeContext *context, void *opaque, const SideeyeTraining *training,
                               const Weights *weights, const char *name) {
    State *state = opaque;
    state->training = training;
    if (!sideeye_image_create(training->crop_px, training->crop_px, &state->crop, &context->device->error))
        refiner_open(context->device, &state->refiner, weights, name);
    return state->refiner.network;
}

static void release(void *opaque) {
    State *state = opaque;
    refiner_close(&state->refiner);
    statistic_loss_release(&state->statistics);
    sideeye_image_free(&state->crop);
    buffer_release(&state->picture.pixels);
    buffer_release(&state->window);
}

const Objective fast_objective = {.model = "fast",
                                  .state_bytes = sizeof(State),
                                  .uses_muon = true,
                                  .first_weights = first_weights,
                                  .default_learning_rate = default_learning_rate,
                                  .open = open_objective,
                                  .loss = loss,
                                  .release = release};
