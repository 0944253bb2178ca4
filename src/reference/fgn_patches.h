/* The paper's network in plain C, over so few pixels that even its full size takes moments. Unlike
 * reference_fgn, each layer computes only what the patch depends on. */
#ifndef SIDEEYE_REFERENCE_FGN_PATCHES_H
#define SIDEEYE_REFERENCE_FGN_PATCHES_H

#include "models/fgn_weights.h"

/* Fails unless `glance` is right at two opposite corners and at a place in between. */
SideeyeStatus fgn_check_patches(const Weights *weights, const SideeyeImage *picture, const SideeyeView *view,
                                const SideeyeImage *glance, SideeyeError *error);

#endif
