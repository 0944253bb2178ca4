/* A chain of convolutions of stride 1, computed a band of rows at a time. Each layer keeps the few rows that
 * the next one still needs, so memory does not grow with the height and nothing is computed twice. */
#ifndef SIDEEYE_NN_BANDS_H
#define SIDEEYE_NN_BANDS_H

#include "nn/architecture.h"
#include "nn/conv.h"

typedef struct {
    const char *name;
    Conv *conv;
    const ConvSpec *mask_layer; /* as for conv_forward_band */
    const Buffer *input, *mask;
    Buffer *output;
} BandLink;

/* Each link's input is the output of the one before. The first input and the last output are whole. */
typedef struct {
    BandLink links[NN_MAX_LAYERS];
    int count;
} BandChain;

/* The convolutions must have their sizes. Reserves every output. Each link is a lap of the stopwatch. */
void bands_forward(ConvWorkspace *workspace, const BandChain *chain);

#endif
