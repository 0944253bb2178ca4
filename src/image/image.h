#ifndef SIDEEYE_IMAGE_IMAGE_H
#define SIDEEYE_IMAGE_IMAGE_H

#include "base/numbers.h"
#include "sideeye.h"

enum { FULL_LEVEL = 255, MAX_DOTS_PER_INCH = 0xffff };

/* Refuses a size that is empty or past the limits. */
SideeyeStatus image_check_size(long width, long height, SideeyeError *error);

#endif
