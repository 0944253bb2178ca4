#include "support_images.h"

#include <check.h>
#include <stdlib.h>

size_t byte_count(const SideeyeImage *image) {
    return 3 * (size_t)image->width * (size_t)image->height;
}

SideeyeImage foveate(SideeyeModel *model, const SideeyeImage *picture, SideeyeView view) {
    SideeyeImage glance;
    SideeyeError error;
    ck_assert(!sideeye_image_create(picture->width, picture->height, &glance, NULL));
    ck_assert_msg(!sideeye_foveate(model, picture, &view, &glance, &error), "%s", error.message);
    return glance;
}

double mean_difference(const SideeyeImage *a, SideeyeImage b) {
    double sum = 0;
    for (size_t i = 0; i < byte_count(a); i++)
        sum += abs(a->pixels[i] - b.pixels[i]);
    sideeye_image_free(&b);
    return sum / (double)byte_count(a);
}
