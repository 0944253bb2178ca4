/* The benchmark's input, and the check of its output. */
#ifndef SIDEEYE_BENCH_PICTURE_H
#define SIDEEYE_BENCH_PICTURE_H

#include "sideeye.h"

/* Overlapping grainy patches of all sizes: like a photograph, it has edges everywhere and no flat areas. */
void paint_test_picture(const SideeyeImage *picture);

/* Both are of one size. */
bool are_equal(const SideeyeImage *a, const SideeyeImage *b);

/* What is wrong with `glance`, or NULL. */
const char *find_fault(const SideeyeImage *picture, const SideeyeImage *glance, const SideeyeView *view);

#endif
