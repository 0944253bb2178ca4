#ifndef SIDEEYE_REGIONS_MEASURE_H
#define SIDEEYE_REGIONS_MEASURE_H

#include "sideeye.h"

SideeyeStatus region_check(const SideeyeImage *picture, SideeyeRegion region, SideeyeError *error);

#endif
