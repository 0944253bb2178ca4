/* Pictures for checks, on levels from 0 to 255. */
#ifndef SIDEEYE_REFERENCE_PICTURE_H
#define SIDEEYE_REFERENCE_PICTURE_H

#include "reference/field.h"
#include "vision/picture.h"

/* Uploads noise to `picture`, and returns it. */
Field random_picture(Device *device, Random *random, int width, int height, Picture *picture);

/* The largest difference, after `expected` is held to the range of levels. */
double worst_level(Device *device, const Picture *actual, Field expected);

#endif
