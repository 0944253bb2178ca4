#include "nn/architecture_json.h"

#include "base/error.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char *const OP_NAMES[LAYER_OP_COUNT] = {[LAYER_CONV] = "conv", [LAYER_MODULATE] = "modulate"};
static const char *const ACTIVATION_NAMES[ACTIVATION_COUNT] = {
    [ACTIVATION_NONE] = "none", [ACTIVATION_LEAKY] = "leaky", [ACTIVATION_TANH] = "tanh"};

static json_t *layer_json(const Layer *layer) {
    if (layer->op == LAYER_MODULATE)
        return json_pack("{s:s, s:s, s:s, s:s}", "name", layer->name, "op", OP_NAMES[layer->op], "input",
                         layer->input, "control", layer->control);
    return json_pack(
        "{s:s, s:s, s:s, s:s*, s:i, s:i, s:i, s:s}", "name", layer->name, "op", OP_NAMES[layer->op], "input",
        layer->input, "addend", layer->addend[0] ? layer->addend : NULL, "channels", layer->channels,
        "kernel", layer->kernel, "stride", layer->stride, "activation", ACTIVATION_NAMES[layer->activation]);
}

char *architecture_to_json(const Architecture *architecture, const Graph *graph) {
    json_t *root = json_pack("{s:s, s:[], s:[]}", "model", architecture->model, "inputs", "layers");
    int failed = 0;
    for (int i = 0; i < graph->input_count; i++) {
        const NetworkInput *input = &architecture->inputs[i];
        failed |= json_array_append_new(json_object_get(root, "inputs"),
                                        json_pack("{s:s, s:i, s:i}", "name", input->name, "channels",
                                                  input->channels, "stride", input->stride));
    }
    for (int i = 0; i < graph->layer_count; i++)
        failed |=
            json_array_append_new(json_object_get(root, "layers"), layer_json(&architecture->layers[i]));
    char *text = failed ? NULL : json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

/* The readers below return false with the cause in `cause->text`. */

static bool fail(json_error_t *cause, const char *fault, const char *value) {
    snprintf(cause->text, sizeof cause->text, "%s \"%.64s\"", fault, value);
    return false;
}

/* An absent name stays empty. */
static bool read_name(const char *text, char *name, json_error_t *cause) {
    if (text && !nn_name_valid(text))
        return fail(cause, "invalid name", text);
    snprintf(name, NN_NAME_SIZE, "%s", text ? text : "");
    return true;
}

/* `count` if there is no such name, which architecture_resolve refuses. */
static int find_name(const char *text, const char *const *names, int count) {
    int index = 0;
    while (index < count && strcmp(names[index], text) != 0)
        index++;
    return index;
}

/* A number too large for an int stays out of range, and does not wrap into it. */
static int narrow(json_int_t value) {
    return value < 0 || value > INT_MAX ? -1 : (int)value;
}

static bool read_input(json_t *json, NetworkInput *input, json_error_t *cause) {
    const char *name = NULL;
    json_int_t channels = 0;
    json_int_t stride = 0;
    if (json_unpack_ex(json, cause, JSON_STRICT, "{s:s, s:I, s:I}", "name", &name, "channels", &channels,
                       "stride", &stride))
        return false;
    *input = (NetworkInput){.channels = narrow(channels), .stride = narrow(stride)};
    return read_name(name, input->name, cause);
}

static bool read_layer(json_t *json, Layer *layer, json_error_t *cause) {
    struct {
        const char *name, *op, *input, *control, *addend, *activation;
        json_int_t channels, kernel, stride;
    } read = {.activation = ACTIVATION_NAMES[ACTIVATION_NONE]};
    if (json_unpack_ex(json, cause, JSON_STRICT, "{s:s, s:s, s:s, s?s, s?s, s?s, s?I, s?I, s?I}", "name",
                       &read.name, "op", &read.op, "input", &read.input, "control", &read.control, "addend",
                       &read.addend, "activation", &read.activation, "channels", &read.channels, "kernel",
                       &read.kernel, "stride", &read.stride))
        return false;
    *layer =
        (Layer){.op = (LayerOp)find_name(read.op, OP_NAMES, LAYER_OP_COUNT),
                .channels = narrow(read.channels),
                .kernel = narrow(read.kernel),
                .stride = narrow(read.stride),
                .activation = (Activation)find_name(read.activation, ACTIVATION_NAMES, ACTIVATION_COUNT)};
    return read_name(read.name, layer->name, cause) && read_name(read.input, layer->input, cause) &&
           read_name(read.control, layer->control, cause) && read_name(read.addend, layer->addend, cause);
}

static bool check_list(const json_t *list, const char *key, size_t limit, json_error_t *cause) {
    if (json_array_size(list) >= 1 && json_array_size(list) <= limit)
        return true;
    snprintf(cause->text, sizeof cause->text, "\"%s\" is not a list of 1 to %zu", key, limit);
    return false;
}

static bool read_architecture(json_t *root, Architecture *architecture, json_error_t *cause) {
    const char *model = NULL;
    json_t *inputs = NULL;
    json_t *layers = NULL;
    bool good = !json_unpack_ex(root, cause, JSON_STRICT, "{s:s, s:o, s:o}", "model", &model, "inputs",
                                &inputs, "layers", &layers) &&
                read_name(model, architecture->model, cause) &&
                check_list(inputs, "inputs", NN_MAX_INPUTS, cause) &&
                check_list(layers, "layers", NN_MAX_LAYERS, cause);
    for (size_t i = 0; good && i < json_array_size(inputs); i++)
        good = read_input(json_array_get(inputs, i), &architecture->inputs[i], cause);
    for (size_t i = 0; good && i < json_array_size(layers); i++)
        good = read_layer(json_array_get(layers, i), &architecture->layers[i], cause);
    return good;
}

SideeyeStatus architecture_from_json(const char *text, Architecture *architecture, SideeyeError *error) {
    *architecture = (Architecture){0};
    json_error_t cause;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    bool good = root && read_architecture(root, architecture, &cause);
    json_decref(root);
    return good ? SIDEEYE_OK
                : error_set(error, SIDEEYE_ERROR_FORMAT, "its architecture is malformed (%s)", cause.text);
}
