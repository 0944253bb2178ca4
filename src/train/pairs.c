#include "train/pairs.h"

#include "train/dataset.h"

#include <stdlib.h>

static const size_t MAX_KEPT_BYTES = (size_t)1 << 30;

void pairs_open(SideeyeContext *context, Pairs *pairs, const SideeyeTraining *training) {
    SideeyeError error;
    pairs->training = training;
    pairs->kept = device_host_alloc(context->device, (size_t)training->picture_count, sizeof *pairs->kept);
    if (pairs->kept && training->pairs.model &&
        sideeye_model_open(context, training->pairs.model, &pairs->maker, &error))
        context->device->error = error;
}

void pairs_close(Pairs *pairs) {
    for (int i = 0; pairs->kept && i < pairs->training->picture_count; i++)
        sideeye_image_free(&pairs->kept[i]);
    free(pairs->kept);
    sideeye_model_close(&pairs->maker);
    buffer_release(&pairs->picture.pixels);
    buffer_release(&pairs->target.pixels);
}

static SideeyeStatus fetch_target(Pairs *pairs, int index, const SideeyeImage *picture, SideeyeError *error) {
    SideeyeImage *target = &pairs->kept[index];
    if (!pairs->maker)
        return dataset_read_target(pairs->training, index, picture, target, error);
    SideeyeStatus status = sideeye_image_create(picture->width, picture->height, target, error);
    return status ? status : sideeye_foveate(pairs->maker, picture, &pairs->view, target, error);
}

static void load_target(Device *device, Pairs *pairs, int index, const SideeyeImage *picture) {
    SideeyeImage *target = &pairs->kept[index];
    SideeyeError error;
    bool is_new = !target->pixels;
    if (is_new && fetch_target(pairs, index, picture, &error)) {
        device->error = error;
        return;
    }
    if (target->width != picture->width || target->height != picture->height)
        device_fail(device, SIDEEYE_ERROR_FILE, "%s: changed during training",
                    pairs->training->pictures[index]);
    picture_upload(device, &pairs->target, target);
    size_t bytes = is_new ? 3 * (size_t)target->width * (size_t)target->height : 0;
    if (pairs->kept_bytes + bytes > MAX_KEPT_BYTES)
        sideeye_image_free(target);
    else
        pairs->kept_bytes += bytes;
}

void pairs_load(Device *device, Pairs *pairs, int index) {
    const SideeyePairs *settings = &pairs->training->pairs;
    SideeyeImage picture;
    if (sideeye_image_read(pairs->training->pictures[index], &picture, &device->error))
        return;
    pairs->view = (SideeyeView){.x = settings->x.px + settings->x.share * picture.width,
                                .y = settings->y.px + settings->y.share * picture.height,
                                .fovea_px = settings->fovea_px,
                                .seed = (uint64_t)index};
    load_target(device, pairs, index, &picture);
    picture_upload(device, &pairs->picture, &picture);
    sideeye_image_free(&picture);
}
