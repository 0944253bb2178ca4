/* The architecture and weights of the paper's network, at any width: see docs/fgn.md. */
#ifndef SIDEEYE_MODELS_FGN_WEIGHTS_H
#define SIDEEYE_MODELS_FGN_WEIGHTS_H

#include "nn/weights.h"

#define FGN_MODEL "fgn"

/* The layers have W, 2W, 2W and 3 channels at a width of W. */
enum { FGN_MIN_WIDTH = 3, FGN_PAPER_WIDTH = 256, FGN_MAX_WIDTH = FGN_PAPER_WIDTH };

enum { FGN_PICTURE_INPUT, FGN_MASK_INPUT };

/* Each hidden layer adds a 1x1 convolution of the mask, which is the part of its bias that varies. */
enum { FGN_BIAS1, FGN_CONV1, FGN_BIAS2, FGN_CONV2, FGN_BIAS3, FGN_CONV3, FGN_CONV4 };

/* Untrained weights, under which the result is close to the picture. */
SideeyeStatus fgn_create_weights(int width, uint64_t seed, Weights *weights, SideeyeError *error);

/* Weights of the same function at a width that is no smaller, without notes or moments. The new units have
 * seeded inputs, and nothing old reads them yet. `name` is for messages. */
SideeyeStatus fgn_widen_weights(const Weights *narrow, const char *name, int width, uint64_t seed,
                                Weights *wide, SideeyeError *error);

/* Refuses any other architecture. */
SideeyeStatus fgn_check_weights(const Weights *weights, const char *name, SideeyeError *error);
int fgn_width(const Weights *weights);

#endif
