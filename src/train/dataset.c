#include "train/dataset.h"

#include "base/error.h"
#include "base/numbers.h"

enum { HELD_OUT_ONE_IN = 20 };

SideeyeStatus dataset_read_target(const SideeyeTraining *training, int index, const SideeyeImage *picture,
                                  SideeyeImage *target, SideeyeError *error) {
    const char *path = training->pairs.targets[index];
    SideeyeStatus status = sideeye_image_read(path, target, error);
    if (status || (target->width == picture->width && target->height == picture->height))
        return status;
    return error_set(error, SIDEEYE_ERROR_FORMAT, "%s: is %dx%d, but its picture %s is %dx%d", path,
                     target->width, target->height, training->pictures[index], picture->width,
                     picture->height);
}

static uint64_t hash_image(uint64_t hash, const SideeyeImage *image) {
    return hash_bytes(hash, image->pixels, 3 * (size_t)image->width * (size_t)image->height);
}

SideeyeStatus dataset_check(const SideeyeTraining *training, uint64_t *fingerprint, SideeyeError *error) {
    SideeyeStatus status = SIDEEYE_OK;
    *fingerprint = 0;
    for (int i = 0; !status && i < training->picture_count; i++) {
        SideeyeImage picture = {0};
        SideeyeImage target = {0};
        status = sideeye_image_read(training->pictures[i], &picture, error);
        if (!status)
            *fingerprint = hash_image(*fingerprint, &picture);
        if (!status && training->pairs.targets)
            status = dataset_read_target(training, i, &picture, &target, error);
        if (!status && target.pixels)
            *fingerprint = hash_image(*fingerprint, &target);
        sideeye_image_free(&picture);
        sideeye_image_free(&target);
    }
    return status;
}

int dataset_held_out_count(int picture_count) {
    return max_int(1, picture_count / HELD_OUT_ONE_IN);
}

int dataset_held_out_picture(int picture_count, int number) {
    return min_int(picture_count, (number + 1) * HELD_OUT_ONE_IN) - 1;
}

int dataset_training_picture(int picture_count, Random *random) {
    int number = random_below(random, picture_count - dataset_held_out_count(picture_count));
    return number + number / (HELD_OUT_ONE_IN - 1);
}
