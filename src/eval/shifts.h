/* The inner loop of a search for one box of values among others. */
#ifndef SIDEEYE_EVAL_SHIFTS_H
#define SIDEEYE_EVAL_SHIFTS_H

#include "eval/plane.h"

/* For each of `shifts` steps to the right from `others`, adds the product of `box` with as large a box there,
 * and that one's energy. Inline, so that constant sizes unroll. */
static inline void add_shifted_products(Plane plane, SideeyeRegion box, const float *others, int others_width,
                                        int shifts, float *restrict products, float *restrict energies) {
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++) {
            float value = plane.values[(box.y + y) * plane.width + box.x + x];
            const float *row = others + y * others_width + x;
            for (int across = 0; across < shifts; across++) {
                products[across] += value * row[across];
                energies[across] += row[across] * row[across];
            }
        }
}

#endif
