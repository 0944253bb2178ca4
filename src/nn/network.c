#include "nn/network.h"

#include "device/stopwatch.h"
#include "nn/bands.h"
#include "nn/modulate.h"

#include <stdlib.h>

/* Kernels index with 32-bit integers, and look a little past a tensor's end before they decline to read. */
enum { MAX_TENSOR_FLOATS = 1 << 30 };

struct Network {
    Device *device;
    Architecture architecture;
    Graph graph;
    Buffer parameters, gradients;
    ConvWorkspace workspace;
    Conv convs[NN_MAX_LAYERS];
    int shared_slots[NN_MAX_TENSORS]; /* each tensor's slot during inference */
    bool planned;
    int width, height;
    NetworkMode mode;
    Buffer slots[NN_MAX_TENSORS], tensor_gradients[NN_MAX_TENSORS];
};

static int tensor_total(const Graph *graph) {
    return graph->input_count + graph->layer_count;
}

static size_t parameter_bytes(const Network *network) {
    return network->graph.parameter_count * sizeof(float);
}

static TensorSize size_at(const Graph *graph, int tensor, int width, int height) {
    TensorShape shape = graph->tensors[tensor];
    return (TensorSize){width / shape.stride, height / shape.stride, shape.channels};
}

static TensorSize planned_size(const Network *network, int tensor) {
    return size_at(&network->graph, tensor, network->width, network->height);
}

static Buffer *values(Network *network, int tensor) {
    if (tensor == NN_NO_TENSOR)
        return NULL;
    return &network->slots[network->mode == NETWORK_INFERENCE ? network->shared_slots[tensor] : tensor];
}

/* Gives each tensor the first slot whose last tenant has no reader left. Inputs are all filled at once. */
static void share_slots(const Graph *graph, int *slots) {
    int busy_until[NN_MAX_TENSORS];
    int slot_count = 0;
    for (int tensor = 0; tensor < tensor_total(graph); tensor++) {
        int layer = tensor - graph->input_count;
        int slot = 0;
        while (slot < slot_count && busy_until[slot] >= layer)
            slot++;
        slot_count += slot == slot_count;
        slots[tensor] = slot;
        busy_until[slot] = graph_last_reader(graph, tensor);
    }
}

static ConvSpec conv_spec(const Graph *graph, const Layer *layer, const Node *node) {
    return (ConvSpec){.in_channels = graph->tensors[node->input].channels,
                      .out_channels = layer->channels,
                      .kernel = layer->kernel,
                      .stride = layer->stride,
                      .activation = layer->activation,
                      .weight_start = (int)node->weight.start,
                      .bias_start = (int)node->bias.start};
}

Network *network_open(Device *device, const Weights *weights) {
    Network *network = device_host_alloc(device, 1, sizeof *network);
    if (!network)
        return NULL;
    const Graph *graph = &weights->graph;
    network->device = device;
    network->architecture = weights->architecture;
    network->graph = *graph;
    network->workspace = (ConvWorkspace){.device = device, .parameters = &network->parameters};
    for (int i = 0; i < graph->layer_count; i++)
        network->convs[i].spec = conv_spec(graph, &weights->architecture.layers[i], &graph->nodes[i]);
    share_slots(graph, network->shared_slots);
    buffer_write(device, &network->parameters, weights->parameters, parameter_bytes(network));
    if (!device_ok(device))
        network_close(&network);
    return network;
}

void network_close(Network **handle) {
    Network *network = *handle;
    if (!network)
        return;
    for (int i = 0; i < NN_MAX_TENSORS; i++) {
        buffer_release(&network->slots[i]);
        buffer_release(&network->tensor_gradients[i]);
    }
    for (int i = 0; i < NN_MAX_LAYERS; i++)
        conv_release(&network->convs[i]);
    conv_workspace_release(&network->workspace);
    buffer_release(&network->parameters);
    buffer_release(&network->gradients);
    free(network);
    *handle = NULL;
}

const Graph *network_graph(const Network *network) {
    return &network->graph;
}

static bool check_size(const Network *network, int width, int height) {
    const Graph *graph = &network->graph;
    if (width < 1 || height < 1 || width % graph->largest_stride || height % graph->largest_stride)
        device_fail(network->device, SIDEEYE_ERROR_ARGUMENT,
                    "the network needs sides that are multiples of %d, not %dx%d", graph->largest_stride,
                    width, height);
    for (int tensor = 0; tensor < tensor_total(graph); tensor++)
        if (width > SIDEEYE_MAX_SIDE || height > SIDEEYE_MAX_SIDE ||
            tensor_count(size_at(graph, tensor, width, height)) > MAX_TENSOR_FLOATS)
            device_fail(network->device, SIDEEYE_ERROR_LIMIT, "%dx%d is too large for the network", width,
                        height);
    return device_ok(network->device);
}

void network_plan(Network *network, int width, int height, NetworkMode mode) {
    const Graph *graph = &network->graph;
    network->planned = false;
    if (!check_size(network, width, height))
        return;
    network->width = width;
    network->height = height;
    network->mode = mode;
    for (int tensor = 0; tensor < tensor_total(graph); tensor++) {
        size_t bytes = tensor_bytes(planned_size(network, tensor));
        if (mode != NETWORK_BANDED || tensor < graph->input_count)
            buffer_reserve(network->device, values(network, tensor), bytes);
        if (mode == NETWORK_TRAINING && tensor >= graph->input_count)
            buffer_reserve(network->device, &network->tensor_gradients[tensor], bytes);
    }
    network->planned = device_ok(network->device);
    for (int i = 0; i < graph->layer_count; i++) {
        TensorSize size = planned_size(network, graph->nodes[i].input);
        network->convs[i].width = size.width;
        network->convs[i].height = size.height;
        network->convs[i].wanted = (Annulus){0};
    }
}

void network_restrict(Network *network, Annulus wanted) {
    const Graph *graph = &network->graph;
    for (int i = 0; i < graph->layer_count; i++) {
        float stride = (float)graph->tensors[graph->nodes[i].output].stride;
        network->convs[i].wanted =
            (Annulus){wanted.x / stride, wanted.y / stride, wanted.inner / stride, wanted.outer / stride};
    }
}

Buffer *network_input(Network *network, int index) {
    return values(network, index);
}

Buffer *network_output(Network *network) {
    return values(network, tensor_total(&network->graph) - 1);
}

static bool is_mask_layer(const Network *network, int index) {
    const Node *node = &network->graph.nodes[index];
    const ConvSpec *spec = &network->convs[index].spec;
    return node->input < network->graph.input_count && node->operand == NN_NO_TENSOR &&
           spec->in_channels == 1 && spec->kernel == 1 && spec->activation == ACTIVATION_NONE;
}

/* False if the network is not such a chain. */
static bool find_chain(Network *network, BandChain *chain) {
    const Graph *graph = &network->graph;
    int previous = 0;
    chain->count = 0;
    for (int i = 0; i < graph->layer_count; i++) {
        const Node *node = &graph->nodes[i];
        if (is_mask_layer(network, i))
            continue;
        bool masked = node->operand != NN_NO_TENSOR;
        int mask_layer = node->operand - graph->input_count;
        if (node->input != previous || (masked && (mask_layer < 0 || !is_mask_layer(network, mask_layer))))
            return false;
        chain->links[chain->count++] =
            (BandLink){.name = network->architecture.layers[i].name,
                       .conv = &network->convs[i],
                       .mask_layer = masked ? &network->convs[mask_layer].spec : NULL,
                       .input = values(network, node->input),
                       .mask = masked ? values(network, graph->nodes[mask_layer].input) : NULL,
                       .output = values(network, node->output)};
        previous = node->output;
    }
    return graph->largest_stride == 1 && previous == tensor_total(graph) - 1;
}

static void forward_in_bands(Network *network) {
    BandChain chain;
    if (find_chain(network, &chain))
        bands_forward(&network->workspace, &chain);
    else
        device_fail(network->device, SIDEEYE_ERROR_ARGUMENT, "the network cannot be computed in bands");
}

static void forward_whole(Network *network) {
    for (int i = 0; i < network->graph.layer_count; i++) {
        const Layer *layer = &network->architecture.layers[i];
        const Node *node = &network->graph.nodes[i];
        const Buffer *input = values(network, node->input);
        const Buffer *operand = values(network, node->operand);
        Buffer *output = values(network, node->output);
        if (layer->op == LAYER_CONV)
            conv_forward(&network->workspace, &network->convs[i], input, operand, output);
        else
            modulate_forward(network->device, planned_size(network, node->input), input, operand, output);
        stopwatch_lap(network->device, layer->name);
    }
}

void network_forward(Network *network) {
    if (!network->planned)
        device_fail(network->device, SIDEEYE_ERROR_ARGUMENT, "the network is not planned");
    else if (network->mode == NETWORK_BANDED)
        forward_in_bands(network);
    else
        forward_whole(network);
}

double network_multiply_adds(const Network *network, int width, int height) {
    double total = 0;
    for (int i = 0; i < network->graph.layer_count; i++) {
        const Node *node = &network->graph.nodes[i];
        TensorSize size = size_at(&network->graph, node->output, width, height);
        total += (double)node->weight.count * size.width * size.height;
    }
    return total;
}

/* Going backward, a tensor's last reader starts its gradient and the others add to it. */
static GradientTarget gradient_target(Network *network, int tensor, bool *started) {
    if (tensor < network->graph.input_count)
        return (GradientTarget){0};
    GradientTarget target = {&network->tensor_gradients[tensor], started[tensor]};
    started[tensor] = true;
    return target;
}

static void layer_backward(Network *network, int index, const Buffer *output_gradient, bool *started) {
    const Node *node = &network->graph.nodes[index];
    const Buffer *input = values(network, node->input);
    GradientTarget to_operand = gradient_target(network, node->operand, started);
    GradientTarget to_input = gradient_target(network, node->input, started);
    if (network->architecture.layers[index].op == LAYER_MODULATE) {
        modulate_backward(network->device, planned_size(network, node->input), input,
                          values(network, node->operand), output_gradient, to_input, to_operand);
        return;
    }
    ConvWorkspace *workspace = &network->workspace;
    Conv *conv = &network->convs[index];
    Buffer *sum_gradient = &network->tensor_gradients[node->output];
    conv_backward_epilogue(workspace, conv, values(network, node->output), output_gradient, sum_gradient,
                           to_operand);
    conv_backward_parameters(workspace, conv, input, sum_gradient, network_gradients(network));
    conv_backward_input(workspace, conv, sum_gradient, to_input);
}

void network_backward(Network *network, const Buffer *output_gradient) {
    const Graph *graph = &network->graph;
    if (!network->planned || network->mode != NETWORK_TRAINING) {
        device_fail(network->device, SIDEEYE_ERROR_ARGUMENT, "the network is not planned for training");
        return;
    }
    bool started[NN_MAX_TENSORS] = {false};
    int last = graph->layer_count - 1;
    for (int i = last; i >= 0; i--)
        layer_backward(network, i,
                       i == last ? output_gradient : &network->tensor_gradients[graph->nodes[i].output],
                       started);
}

void network_zero_gradients(Network *network) {
    buffer_zero(network->device, &network->gradients, parameter_bytes(network));
}

Buffer *network_parameters(Network *network) {
    return &network->parameters;
}

Buffer *network_gradients(Network *network) {
    if (!network->gradients.memory)
        network_zero_gradients(network);
    return &network->gradients;
}

void network_parameters_changed(Network *network) {
    for (int i = 0; i < network->graph.layer_count; i++)
        conv_parameters_changed(&network->convs[i]);
}

void network_save(Network *network, Weights *weights) {
    buffer_read(network->device, &network->parameters, weights->parameters, parameter_bytes(network));
}
