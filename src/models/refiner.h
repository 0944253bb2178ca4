/* One window through `fast`: the disarray, then a network that mends seams and statistics. */
#ifndef SIDEEYE_MODELS_REFINER_H
#define SIDEEYE_MODELS_REFINER_H

#include "cl/view/refiner.h"
#include "nn/network.h"
#include "vision/disarray.h"

/* All zeros is closed. */
typedef struct {
    Network *network;
    Disarray disarray;
    TextureMap shuffled_texture, broad_texture, broad_shuffled_texture;
    Buffer limits; /* of what the network may do to each block */
    Buffer change_gradient;
    Buffer refined; /* the result */
} Refiner;

/* Untrained weights, under which the result is close to the plain disarray. */
SideeyeStatus refiner_create_weights(uint64_t seed, Weights *weights, SideeyeError *error);

/* Takes any network with the right inputs and output. `name` is for messages. */
void refiner_open(Device *device, Refiner *refiner, const Weights *weights, const char *name);
void refiner_close(Refiner *refiner);

void refiner_forward(Device *device, Refiner *refiner, const Ring *ring, const Buffer *window,
                     NetworkMode mode);

/* Adds to the network's gradients, given that of the result times `weight`. */
void refiner_backward(Device *device, Refiner *refiner, const Ring *ring, const Buffer *gradient,
                      float weight);

#endif
