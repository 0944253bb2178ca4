#ifndef SIDEEYE_CLI_RENDER_MARK_H
#define SIDEEYE_CLI_RENDER_MARK_H

#include "tool/options.h"

/* --mark, which sets `wanted`. */
Option mark_option(bool *wanted);

/* Draws a red cross with a white edge at the fixation, as far as it lies in the picture. */
void mark_fixation(SideeyeImage *image, const SideeyeView *view);

#endif
