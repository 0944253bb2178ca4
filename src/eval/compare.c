#include "api/context.h"
#include "base/error.h"
#include "eval/levels.h"
#include "eval/survival.h"
#include "image/image.h"
#include "vision/rings.h"
#include "vision/statistics/statistics.h"

#include <math.h>

static bool is_same_size(const SideeyeImage *picture, const SideeyeImage *other) {
    return other->pixels && other->width == picture->width && other->height == picture->height;
}

static bool is_radius(double px) {
    return px >= 0 && px <= SIDEEYE_MAX_COORDINATE;
}

static SideeyeStatus check_reference(const SideeyeImage *picture, const SideeyeView *view,
                                     const SideeyeImage *reference, SideeyeError *error) {
    if (!is_same_size(picture, reference))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "the reference is %dx%d, but the picture is %dx%d",
                         reference->width, reference->height, picture->width, picture->height);
    if (levels_apart_in_fovea(picture, reference, view) > 0)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "the reference differs from the picture in the fovea, within %g px of %g,%g",
                         view->fovea_px, view->x, view->y);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_check_comparable(const SideeyeImage *picture, const SideeyeView *view,
                                       const SideeyeImage *reference, SideeyeError *error) {
    if (!picture->pixels)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the picture is empty");
    SideeyeStatus status = image_check_size(picture->width, picture->height, error);
    if (status)
        return status;
    if (picture->width * picture->height > SIDEEYE_MAX_COMPARED_PIXELS)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "%dx%d is past the limit of %d pixels for a comparison",
                         picture->width, picture->height, SIDEEYE_MAX_COMPARED_PIXELS);
    if (view->uniform_px != 0 || !is_radius(fabs(view->x)) || !is_radius(fabs(view->y)) ||
        !is_radius(view->fovea_px))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT,
                         "a comparison needs a fixation and a fovea, both within %.0f px",
                         SIDEEYE_MAX_COORDINATE);
    return reference ? check_reference(picture, view, reference, error) : SIDEEYE_OK;
}

static void upload_colours(Device *device, const SideeyeImage *image, Buffer *colours) {
    Picture picture = {0};
    picture_upload(device, &picture, image);
    ring_crop(device, &picture, &(Ring){.width = image->width, .height = image->height}, colours);
    buffer_release(&picture.pixels);
}

static void measure_statistics(Device *device, const SideeyeView *view, const SideeyeImage *reference,
                               const SideeyeImage *candidates, int count, SideeyeComparison *comparisons) {
    Pooling pooling = pooling_around((float)view->x, (float)view->y, (float)view->fovea_px);
    Statistics *statistics = statistics_create(device);
    statistics_plan(statistics, reference->width, reference->height, pooling);
    Buffer colours = {0};
    upload_colours(device, reference, &colours);
    statistics_set_target(statistics, &colours);
    for (int i = 0; i < count; i++) {
        upload_colours(device, &candidates[i], &colours);
        statistics_compare(statistics, &colours, NULL);
        ErrorSpread spread = statistics_error_spread(statistics);
        comparisons[i].statistic_mean = spread.mean;
        comparisons[i].statistic_deviation = spread.deviation;
    }
    statistics_destroy(&statistics);
    buffer_release(&colours);
}

SideeyeStatus sideeye_compare(SideeyeContext *context, const SideeyeImage *picture, const SideeyeView *view,
                              const SideeyeImage *reference, double ring_px, const SideeyeImage *candidates,
                              int count, SideeyeComparison *comparisons, SideeyeError *error) {
    SideeyeStatus status = sideeye_check_comparable(picture, view, reference, error);
    if (status)
        return status;
    if (!is_radius(ring_px))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the ring's eccentricity must be from 0 to %.0f px",
                         SIDEEYE_MAX_COORDINATE);
    for (int i = 0; i < count; i++) {
        if (!is_same_size(picture, &candidates[i]))
            return error_set(error, SIDEEYE_ERROR_ARGUMENT, "every candidate must have the picture's size");
        comparisons[i].fovea_levels = levels_apart_in_fovea(picture, &candidates[i], view);
        comparisons[i].distance_levels = levels_apart(reference, &candidates[i]);
    }
    measure_statistics(context->device, view, reference, candidates, count, comparisons);
    survival_measure(context->device, picture, view, ring_px, candidates, count, comparisons);
    return device_finish(context->device, error);
}
