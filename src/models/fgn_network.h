/* One window through the paper's network. */
#ifndef SIDEEYE_MODELS_FGN_NETWORK_H
#define SIDEEYE_MODELS_FGN_NETWORK_H

#include "cl/view/geometry.h"
#include "models/fgn_weights.h"
#include "nn/network.h"
#include "vision/picture.h"

/* A result depends on the pixels this far before it and after it along each axis. Nearer than that to a side
 * of its window it is the whole picture's result only if the picture ends there too. */
enum { FGN_REACH_BEFORE_PX = 13, FGN_REACH_AFTER_PX = 16 };

/* All zeros is closed. */
typedef struct {
    Network *network;
    Buffer output_gradient;
    Buffer seen; /* the result: one float4 a pixel, with colour in [0, 1] */
} Fgn;

/* `name` is for messages. */
void fgn_open(Device *device, Fgn *fgn, const Weights *weights, const char *name);
void fgn_close(Fgn *fgn);

/* The network in the state of an open fgn_model. */
Fgn *fgn_of_state(void *state);

/* A rectangle of any size within a picture, which ring_crop can cut out. */
Ring fgn_window(const SideeyeView *view, int left, int top, int width, int height);

/* `part`, which may stick out of a picture of this size, with all that the network reads around it. The
 * result lies within the picture, and its sides may be zero. */
Ring fgn_window_around(const SideeyeView *view, const Ring *part, int picture_width, int picture_height);

/* `colours` is one float4 a pixel, in [0, 1]. The fovea, too, is the network's own, so that it can be
 * trained. */
void fgn_forward(Device *device, Fgn *fgn, const Ring *window, const Buffer *colours, NetworkMode mode);

/* Copies a part of the result into the whole glance. The fovea comes from `kept`, a window, unless that is
 * NULL. */
void fgn_store(Device *device, const Fgn *fgn, const Ring *window, const Ring *part, const Buffer *kept,
               Picture *glance);

/* Adds to the network's gradients, given that of the result (one float4 a pixel) times `weight`. */
void fgn_backward(Device *device, Fgn *fgn, const Ring *window, const Buffer *gradient, float weight);

#endif
