#ifndef SIDEEYE_TESTS_SUPPORT_IMAGES_H
#define SIDEEYE_TESTS_SUPPORT_IMAGES_H

#include "sideeye.h"

size_t byte_count(const SideeyeImage *image);

/* Fails the test with the library's message. The caller frees the glance. */
SideeyeImage foveate(SideeyeModel *model, const SideeyeImage *picture, SideeyeView view);

/* In levels. Frees `b`. */
double mean_difference(const SideeyeImage *a, SideeyeImage b);

#endif
