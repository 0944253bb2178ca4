/* Weights to and from safetensors: see docs/weights-format.md. */
#include "nn/weights.h"

#include "base/error.h"
#include "nn/architecture_json.h"
#include "nn/safetensors.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_KEY "sideeye.version"
#define ARCHITECTURE_KEY "sideeye.architecture"
#define STEPS_KEY "sideeye.adam_steps"

enum { FORMAT_VERSION = 1, ARRAYS = 1 + ADAM_MOMENTS, MAX_TENSORS = ARRAYS * 2 * NN_MAX_LAYERS };

static const size_t MAX_FILE_BYTES =
    sizeof(float) * ARRAYS * NN_MAX_PARAMETERS + 2 * (size_t)SAFETENSORS_MAX_HEADER;

typedef struct {
    StoredTensor items[MAX_TENSORS];
    int count;
} TensorList;

static void list_array(const Weights *weights, const char *prefix, float *values, bool as_half,
                       TensorList *list) {
    for (int i = 0; i < weights->graph.layer_count; i++) {
        const Layer *layer = &weights->architecture.layers[i];
        const Node *node = &weights->graph.nodes[i];
        if (layer->op != LAYER_CONV)
            continue;
        int in_channels = weights->graph.tensors[node->input].channels;
        StoredTensor *weight = &list->items[list->count++];
        StoredTensor *bias = &list->items[list->count++];
        *weight = (StoredTensor){.rank = 4,
                                 .shape = {layer->channels, in_channels, layer->kernel, layer->kernel},
                                 .as_half = as_half};
        *bias = (StoredTensor){.rank = 1, .shape = {layer->channels}, .as_half = as_half};
        weight->values = values + node->weight.start;
        bias->values = values + node->bias.start;
        snprintf(weight->name, sizeof weight->name, "%s%s.weight", prefix, layer->name);
        snprintf(bias->name, sizeof bias->name, "%s%s.bias", prefix, layer->name);
    }
}

static void list_tensors(const Weights *weights, WeightsPrecision precision, TensorList *list) {
    list->count = 0;
    if (weights_are_checkpoint(weights)) { // first, so that every F32 tensor is aligned
        list_array(weights, "adam.m.", weights->moments[0], false, list);
        list_array(weights, "adam.v.", weights->moments[1], false, list);
    }
    list_array(weights, "", weights->parameters, precision == WEIGHTS_F16, list);
}

static SideeyeStatus name_the_file(const char *name, const SideeyeError *cause, SideeyeError *error) {
    return error_set(error, cause->status, "%s: %s", name, cause->message);
}

/* ---- Reading ---- */

/* -1 unless it is a string of digits that fits an int. */
static int read_count(const json_t *json) {
    const char *text = json_string_value(json);
    if (!text || !text[0] || text[strspn(text, "0123456789")])
        return -1;
    long long count = strtoll(text, NULL, 10);
    return count < INT_MAX ? (int)count : -1;
}

static SideeyeStatus read_architecture(const json_t *metadata, Weights *weights, SideeyeError *error) {
    int version = read_count(json_object_get(metadata, VERSION_KEY));
    if (version > FORMAT_VERSION)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "its format is version %d, and this sideeye-cl reads only version %d", version,
                         FORMAT_VERSION);
    const char *text = json_string_value(json_object_get(metadata, ARCHITECTURE_KEY));
    if (version < 1 || !text)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "not sideeye-cl weights: its metadata has no valid %s",
                         version < 1 ? VERSION_KEY : ARCHITECTURE_KEY);
    SideeyeStatus status = architecture_from_json(text, &weights->architecture, error);
    SideeyeError cause;
    if (!status && architecture_resolve(&weights->architecture, &weights->graph, &cause))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "its architecture is invalid at %s", cause.message);
    return status;
}

static SideeyeStatus allocate_arrays(const json_t *metadata, Weights *weights, SideeyeError *error) {
    const json_t *steps = json_object_get(metadata, STEPS_KEY);
    weights->adam_steps = steps ? read_count(steps) : 0;
    if (weights->adam_steps < 0)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "its " STEPS_KEY " is not a count");
    weights->parameters = calloc(weights->graph.parameter_count, sizeof(float));
    for (int i = 0; steps && i < ADAM_MOMENTS; i++)
        weights->moments[i] = calloc(weights->graph.parameter_count, sizeof(float));
    return weights->parameters && (!steps || weights_are_checkpoint(weights)) ? SIDEEYE_OK
                                                                              : error_out_of_memory(error);
}

/* Metadata that is not a valid note is the format's own or another tool's, and is passed over. */
static void read_notes(json_t *metadata, Weights *weights) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(metadata, key, value) {
        if (json_is_string(value))
            weights_set_note(weights, key, json_string_value(value), NULL);
    }
}

static SideeyeStatus read_contents(const Safetensors *file, Weights *weights, SideeyeError *error) {
    SideeyeStatus status = read_architecture(file->metadata, weights, error);
    if (!status)
        status = allocate_arrays(file->metadata, weights, error);
    if (status)
        return status;
    read_notes(file->metadata, weights);
    TensorList list;
    list_tensors(weights, WEIGHTS_F32, &list);
    return safetensors_load(file, list.items, list.count, error);
}

SideeyeStatus weights_parse(const void *data, size_t size, const char *name, Weights *weights,
                            SideeyeError *error) {
    *weights = (Weights){0};
    Safetensors file;
    SideeyeError cause;
    bool failed = safetensors_parse(data, size, &file, &cause) || read_contents(&file, weights, &cause);
    safetensors_release(&file);
    if (!failed)
        return SIDEEYE_OK;
    weights_free(weights);
    return name_the_file(name, &cause, error);
}

SideeyeStatus weights_read(const char *path, Weights *weights, SideeyeError *error) {
    *weights = (Weights){0};
    Bytes bytes;
    SideeyeStatus status = file_read(path, MAX_FILE_BYTES, &bytes, error);
    if (!status)
        status = weights_parse(bytes.data, bytes.size, path, weights, error);
    free(bytes.data);
    return status;
}

/* ---- Writing ---- */

static SideeyeStatus describe(const Weights *weights, json_t *metadata, SideeyeError *error) {
    char *architecture = architecture_to_json(&weights->architecture, &weights->graph);
    int failed = json_object_set_new(metadata, VERSION_KEY, json_sprintf("%d", FORMAT_VERSION));
    failed |= json_object_set_new(metadata, ARCHITECTURE_KEY, json_string(architecture));
    free(architecture);
    if (weights_are_checkpoint(weights))
        failed |= json_object_set_new(metadata, STEPS_KEY, json_sprintf("%d", weights->adam_steps));
    if (failed)
        return error_out_of_memory(error);
    for (const WeightsNote *note = weights->notes; note < weights->notes + weights->note_count; note++)
        if (json_object_set_new(metadata, note->key, json_string(note->text)))
            return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the note \"%s\" is not UTF-8", note->key);
    return SIDEEYE_OK;
}

SideeyeStatus weights_write(const char *path, const Weights *weights, WeightsPrecision precision,
                            SideeyeError *error) {
    TensorList list;
    list_tensors(weights, precision, &list);
    json_t *metadata = json_object();
    Bytes bytes = {0};
    SideeyeError cause;
    bool failed = describe(weights, metadata, &cause) ||
                  safetensors_encode(metadata, list.items, list.count, &bytes, &cause);
    SideeyeStatus status =
        failed ? name_the_file(path, &cause, error) : file_write(path, bytes.data, bytes.size, error);
    free(bytes.data);
    json_decref(metadata);
    return status;
}
