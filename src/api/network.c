#include "nn/network.h"

#include "api/context.h"
#include "nn/tensor.h"

#include <stdlib.h>

struct SideeyeNetwork {
    Device *device;
    Network *network;
};

SideeyeStatus sideeye_network_open(SideeyeContext *context, const char *weights_path,
                                   SideeyeNetwork **network, SideeyeError *error) {
    *network = NULL;
    Weights weights;
    SideeyeStatus status = weights_read(weights_path, &weights, error);
    if (status)
        return status;
    Device *device = context->device;
    *network = device_host_alloc(device, 1, sizeof **network);
    if (*network)
        **network = (SideeyeNetwork){device, network_open(device, &weights)};
    weights_free(&weights);
    status = device_finish(device, error);
    if (status)
        sideeye_network_close(network);
    return status;
}

void sideeye_network_close(SideeyeNetwork **network) {
    if (*network)
        network_close(&(*network)->network);
    free(*network);
    *network = NULL;
}

static size_t bytes_at(TensorShape shape, int width, int height) {
    return tensor_bytes((TensorSize){width / shape.stride, height / shape.stride, shape.channels});
}

SideeyeStatus sideeye_network_run(SideeyeNetwork *network, int width, int height, const float *const *inputs,
                                  float *output, SideeyeError *error) {
    Network *layers = network->network;
    const Graph *graph = network_graph(layers);
    network_plan(layers, width, height, NETWORK_INFERENCE);
    for (int i = 0; i < graph->input_count; i++)
        buffer_write(network->device, network_input(layers, i), inputs[i],
                     bytes_at(graph->tensors[i], width, height));
    network_forward(layers);
    TensorShape last = graph->tensors[graph->nodes[graph->layer_count - 1].output];
    buffer_read(network->device, network_output(layers), output, bytes_at(last, width, height));
    return device_finish(network->device, error);
}
