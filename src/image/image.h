#ifndef SIDEEYE_IMAGE_IMAGE_H
#define SIDEEYE_IMAGE_IMAGE_H

#include "base/pixels.h"

enum { FULL_LEVEL = 255, MAX_DOTS_PER_INCH = 0xffff };

#endif
