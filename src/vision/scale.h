/* How large a degree of visual angle is. */
#ifndef SIDEEYE_VISION_SCALE_H
#define SIDEEYE_VISION_SCALE_H

#include "sideeye.h"

static inline double view_pixels_per_degree(const SideeyeView *view) {
    return view->pixels_per_degree > 0 ? view->pixels_per_degree : SIDEEYE_PAPER_PIXELS_PER_DEGREE;
}

#endif
