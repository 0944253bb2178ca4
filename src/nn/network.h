/* A network on a device. Failures are recorded on the device, as everywhere.
 *
 *     network_plan(network, width, height, NETWORK_INFERENCE);
 *     ... fill network_input(network, i) ...
 *     network_forward(network);
 *     ... read network_output(network) ...
 */
#ifndef SIDEEYE_NN_NETWORK_H
#define SIDEEYE_NN_NETWORK_H

#include "cl/common/conv.h"
#include "device/buffer.h"
#include "nn/weights.h"

typedef struct Network Network;

typedef enum {
    NETWORK_INFERENCE, /* tensors share buffers, so a forward pass overwrites the inputs */
    NETWORK_TRAINING,  /* every tensor is kept for the backward pass */
    /* Hidden tensors exist only a band of rows at a time. For a chain of convolutions of stride 1, whose
     * addends are linear 1x1 convolutions of one-channel inputs. */
    NETWORK_BANDED,
} NetworkMode;

/* Copies what it needs from `weights`. NULL after a failure, and then only network_close may be called. */
Network *network_open(Device *device, const Weights *weights);
void network_close(Network **handle);

const Graph *network_graph(const Network *network);

/* The size is that of the first input, in multiples of the graph's largest stride. Nothing is allocated
 * when a size repeats or shrinks. Ask for the buffers below again after each plan. */
void network_plan(Network *network, int width, int height, NetworkMode mode);

/* Until the next plan, inference may treat what lies outside this part of the first input as padding. */
void network_restrict(Network *network, Annulus wanted);

Buffer *network_input(Network *network, int index);
Buffer *network_output(Network *network);

/* Each layer is a lap of the stopwatch. */
void network_forward(Network *network);

double network_multiply_adds(const Network *network, int width, int height);

/* ---- Training ---- */

/* After a forward pass planned for training, adds to the parameters' gradients. */
void network_backward(Network *network, const Buffer *output_gradient);
void network_zero_gradients(Network *network);

/* Both are laid out as Weights.parameters. Gradients start at zero. */
Buffer *network_parameters(Network *network);
Buffer *network_gradients(Network *network);

/* Call it after writing to network_parameters. */
void network_parameters_changed(Network *network);

/* Copies the parameters into `weights`, which has the same architecture. */
void network_save(Network *network, Weights *weights);

#endif
