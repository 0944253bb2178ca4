#include "nn/architecture.h"

#include "base/error.h"
#include "base/numbers.h"
#include "nn/conv.h"

#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define BAD_NAME "its name is not 1 to 31 letters, digits, '_' or '-'"

bool nn_name_valid(const char *name) {
    size_t length = strnlen(name, NN_NAME_SIZE);
    return length > 0 && length < NN_NAME_SIZE && strspn(name, NAME_LETTERS) == length;
}

static bool same_name(const char *a, const char *b) {
    return strncmp(a, b, NN_NAME_SIZE) == 0;
}

static bool within(int value, int low, int high) {
    return value >= low && value <= high;
}

/* Looks among the tensors that the graph has so far. */
static int find_tensor(const Architecture *architecture, const Graph *graph, const char *name) {
    for (int i = 0; i < graph->input_count; i++)
        if (same_name(architecture->inputs[i].name, name))
            return i;
    for (int i = 0; i < graph->layer_count; i++)
        if (same_name(architecture->layers[i].name, name))
            return graph->nodes[i].output;
    return NN_NO_TENSOR;
}

/* These return what is wrong, or NULL. */

static const char *add_tensor(const Architecture *architecture, Graph *graph, const char *name,
                              TensorShape shape) {
    if (!nn_name_valid(name))
        return BAD_NAME;
    if (find_tensor(architecture, graph, name) != NN_NO_TENSOR)
        return "its name is taken";
    if (!within(shape.channels, 1, NN_MAX_CHANNELS))
        return "its channels are not from 1 to 2048";
    if (!within(shape.stride, 1, NN_MAX_STRIDE) || (shape.stride & (shape.stride - 1)))
        return "its stride from the first input is not a power of two up to 64";
    graph->tensors[graph->input_count + graph->layer_count] = shape;
    graph->largest_stride = max_int(graph->largest_stride, shape.stride);
    return NULL;
}

static bool has_shape(const Graph *graph, int tensor, TensorShape shape) {
    return tensor != NN_NO_TENSOR && graph->tensors[tensor].channels == shape.channels &&
           graph->tensors[tensor].stride == shape.stride;
}

static ParameterView take_parameters(Graph *graph, size_t count) {
    graph->parameter_count += count;
    return (ParameterView){graph->parameter_count - count, count};
}

static const char *add_conv(const Architecture *architecture, Graph *graph, const Layer *layer, Node *node) {
    TensorShape input = graph->tensors[node->input];
    if (!within(layer->stride, 1, CONV_MAX_STRIDE))
        return "its stride is not 1 or 2";
    if (!within(layer->kernel, layer->stride, NN_MAX_KERNEL))
        return "its kernel is smaller than its stride or larger than 32";
    if (!within((int)layer->activation, 0, ACTIVATION_COUNT - 1))
        return "its activation is unknown";
    if (layer->control[0])
        return "a convolution takes no control";
    TensorShape output = {layer->channels, input.stride * layer->stride};
    const char *fault = add_tensor(architecture, graph, layer->name, output);
    if (fault)
        return fault;
    node->operand = find_tensor(architecture, graph, layer->addend);
    if (layer->addend[0] && !has_shape(graph, node->operand, output))
        return "its addend is not an earlier tensor of its own shape";
    size_t patch = (size_t)layer->kernel * (size_t)layer->kernel * (size_t)input.channels;
    node->weight = take_parameters(graph, patch * (size_t)layer->channels);
    node->bias = take_parameters(graph, (size_t)layer->channels);
    return graph->parameter_count > NN_MAX_PARAMETERS ? "it takes the network past 33554432 parameters"
                                                      : NULL;
}

static const char *add_modulate(const Architecture *architecture, Graph *graph, const Layer *layer,
                                Node *node) {
    TensorShape input = graph->tensors[node->input];
    node->operand = find_tensor(architecture, graph, layer->control);
    if (!has_shape(graph, node->operand, (TensorShape){2 * input.channels, 2 * input.stride}))
        return "its control is not an earlier tensor with twice the channels and half the resolution";
    if (layer->addend[0] || layer->channels || layer->kernel || layer->stride || layer->activation)
        return "a modulation takes only an input and a control";
    return add_tensor(architecture, graph, layer->name, input);
}

static const char *add_layer(const Architecture *architecture, Graph *graph, const Layer *layer) {
    Node *node = &graph->nodes[graph->layer_count];
    node->output = graph->input_count + graph->layer_count;
    node->input = find_tensor(architecture, graph, layer->input);
    if (node->input == NN_NO_TENSOR)
        return "its input is not an earlier tensor";
    if (layer->op == LAYER_CONV)
        return add_conv(architecture, graph, layer, node);
    return layer->op == LAYER_MODULATE ? add_modulate(architecture, graph, layer, node) : "its op is unknown";
}

int graph_last_reader(const Graph *graph, int tensor) {
    int layer = graph->layer_count - 1;
    while (layer >= 0 && graph->nodes[layer].input != tensor && graph->nodes[layer].operand != tensor)
        layer--;
    return layer;
}

static SideeyeStatus refuse(const char *kind, const char *name, const char *fault, SideeyeError *error) {
    return error_set(error, SIDEEYE_ERROR_ARGUMENT, "%s \"%.*s\": %s", kind, NN_NAME_SIZE, name, fault);
}

SideeyeStatus architecture_resolve(const Architecture *architecture, Graph *graph, SideeyeError *error) {
    *graph = (Graph){0};
    if (!nn_name_valid(architecture->model))
        return refuse("model", architecture->model, BAD_NAME, error);
    for (int i = 0; i < NN_MAX_INPUTS && architecture->inputs[i].name[0]; i++, graph->input_count++) {
        const NetworkInput *input = &architecture->inputs[i];
        const char *fault =
            i == 0 && input->stride != 1
                ? "the first input's stride is not 1"
                : add_tensor(architecture, graph, input->name, (TensorShape){input->channels, input->stride});
        if (fault)
            return refuse("input", input->name, fault, error);
    }
    for (int i = 0; i < NN_MAX_LAYERS && architecture->layers[i].name[0]; i++, graph->layer_count++) {
        const char *fault = add_layer(architecture, graph, &architecture->layers[i]);
        if (fault)
            return refuse("layer", architecture->layers[i].name, fault, error);
    }
    for (int i = 0; i < graph->layer_count - 1; i++)
        if (graph_last_reader(graph, graph->nodes[i].output) < 0)
            return refuse("layer", architecture->layers[i].name, "no later layer reads it", error);
    return graph->parameter_count ? SIDEEYE_OK
                                  : refuse("model", architecture->model, "it has no convolution", error);
}

static bool inputs_equal(const NetworkInput *a, const NetworkInput *b) {
    return same_name(a->name, b->name) && a->channels == b->channels && a->stride == b->stride;
}

static bool layers_equal(const Layer *a, const Layer *b) {
    return same_name(a->name, b->name) && a->op == b->op && same_name(a->input, b->input) &&
           same_name(a->control, b->control) && same_name(a->addend, b->addend) &&
           a->channels == b->channels && a->kernel == b->kernel && a->stride == b->stride &&
           a->activation == b->activation;
}

bool architecture_equal(const Architecture *a, const Architecture *b) {
    bool equal = same_name(a->model, b->model);
    for (int i = 0; i < NN_MAX_INPUTS; i++)
        equal = equal && inputs_equal(&a->inputs[i], &b->inputs[i]);
    for (int i = 0; i < NN_MAX_LAYERS; i++)
        equal = equal && layers_equal(&a->layers[i], &b->layers[i]);
    return equal;
}
