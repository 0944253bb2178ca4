/* What the trainer needs of a model. Failures are recorded on the device. */
#ifndef SIDEEYE_TRAIN_OBJECTIVE_H
#define SIDEEYE_TRAIN_OBJECTIVE_H

#include "api/context.h"
#include "base/random.h"
#include "nn/network.h"

typedef struct {
    const char *model;
    size_t state_bytes; /* handed to the last three functions, zeroed at first */
    bool uses_muon;     /* rather than Adam alone */
    SideeyeStatus (*first_weights)(const SideeyeTraining *training, Weights *weights, SideeyeError *error);
    double (*default_learning_rate)(const Weights *weights);
    /* Returns the network, which the state owns. `name` is for messages. */
    Network *(*open)(SideeyeContext *context, void *state, const SideeyeTraining *training,
                     const Weights *weights, const char *name);
    /* On a random crop of a picture. If `learn`, it also adds the loss's gradient to the network's. */
    double (*loss)(Device *device, void *state, int picture, Random *random, bool learn);
    void (*release)(void *state);
} Objective;

extern const Objective fast_objective, pair_objective;

#endif
