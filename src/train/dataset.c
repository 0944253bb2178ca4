#include "train/dataset.h"

#include "base/numbers.h"
#include "vision/rings.h"

#include <math.h>

enum { HELD_OUT_ONE_IN = 20, SHRUNK_ONE_IN = 5 };
static const float MIN_FOVEA_PX = 16;
static const float MAX_FOVEA_PX = 160;
static const float MIN_ECCENTRICITY_PX = 70;
static const float MAX_ECCENTRICITY_PX = 340; /* at the crop's centre; its far side reaches a ring's end */

SideeyeStatus dataset_check(const Dataset *dataset, uint64_t *fingerprint, SideeyeError *error) {
    *fingerprint = 0;
    for (int i = 0; i < dataset->count; i++) {
        SideeyeImage image;
        SideeyeStatus status = sideeye_image_read(dataset->paths[i], &image, error);
        if (status)
            return status;
        *fingerprint = hash_bytes(*fingerprint, image.pixels, 3 * (size_t)image.width * (size_t)image.height);
        sideeye_image_free(&image);
    }
    return SIDEEYE_OK;
}

int dataset_held_out_count(const Dataset *dataset) {
    return max_int(1, dataset->count / HELD_OUT_ONE_IN);
}

int dataset_held_out_picture(const Dataset *dataset, int number) {
    return min_int(dataset->count, (number + 1) * HELD_OUT_ONE_IN) - 1;
}

int dataset_training_picture(const Dataset *dataset, Random *random) {
    int number = random_below(random, dataset->count - dataset_held_out_count(dataset));
    return number + number / (HELD_OUT_ONE_IN - 1);
}

/* Pictures smaller than the crop are mirrored to fill it. */
static int mirror(int position, int length) {
    position %= 2 * length;
    return position < length ? position : 2 * length - 1 - position;
}

/* Some crops are at half size, as the outer rings see a picture. */
static void cut_crop(const SideeyeImage *image, Random *random, SideeyeImage *crop) {
    int side = crop->width;
    bool can_shrink = min_int(image->width, image->height) >= 2 * side;
    int step = random_below(random, SHRUNK_ONE_IN) == 0 && can_shrink ? 2 : 1;
    int left = random_below(random, max_int(1, image->width - step * side + 1));
    int top = random_below(random, max_int(1, image->height - step * side + 1));
    bool flipped = random_below(random, 2);
    bool inverted = random_below(random, 8) == 0; // dark themes
    uint8_t *next = crop->pixels;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            size_t column = (size_t)mirror(left + step * (flipped ? side - 1 - x : x), image->width);
            size_t row = (size_t)mirror(top + step * y, image->height);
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

SideeyeStatus dataset_draw(const Dataset *dataset, int picture, Random *random, Example *example,
                           SideeyeError *error) {
    SideeyeImage image;
    SideeyeStatus status = sideeye_image_read(dataset->paths[picture], &image, error);
    if (status)
        return status;
    cut_crop(&image, random, &example->crop);
    example->view = draw_view(dataset->crop_px, random);
    sideeye_image_free(&image);
    return SIDEEYE_OK;
}
