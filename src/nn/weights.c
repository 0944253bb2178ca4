/* Weights in memory. Their file is in weights_file.c. */
#include "nn/weights.h"

#include "base/error.h"
#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Uniform values within this bound undo what the layer's sum and activation do to a variance. */
static float initial_bound(const Layer *layer, const Node *node) {
    float fan_in = (float)node->weight.count / (float)layer->channels;
    float gain = layer->activation == ACTIVATION_LEAKY ? 2 / (1 + LEAKY_SLOPE * LEAKY_SLOPE) : 1;
    return sqrtf(3 * gain / fan_in);
}

SideeyeStatus weights_create(const Architecture *architecture, uint64_t seed, Weights *weights,
                             SideeyeError *error) {
    *weights = (Weights){.architecture = *architecture};
    SideeyeStatus status = architecture_resolve(architecture, &weights->graph, error);
    if (status)
        return status;
    weights->parameters = calloc(weights->graph.parameter_count, sizeof(float));
    if (!weights->parameters)
        return error_out_of_memory(error);
    for (int i = 0; i < weights->graph.layer_count; i++) {
        const Layer *layer = &architecture->layers[i];
        const Node *node = &weights->graph.nodes[i];
        if (layer->op != LAYER_CONV)
            continue;
        Random random = random_stream(seed, hash_text(0, layer->name));
        float bound = initial_bound(layer, node);
        random_fill(&random, weights->parameters + node->weight.start, node->weight.count, -bound, bound);
    }
    return SIDEEYE_OK;
}

void weights_free(Weights *weights) {
    free(weights->parameters);
    for (int i = 0; i < ADAM_MOMENTS; i++)
        free(weights->moments[i]);
    *weights = (Weights){0};
}

bool weights_scale_layer(Weights *weights, const char *layer, float gain) {
    for (int i = 0; i < weights->graph.layer_count; i++) {
        if (strcmp(weights->architecture.layers[i].name, layer) != 0)
            continue;
        ParameterView view = weights->graph.nodes[i].weight;
        for (size_t j = 0; j < view.count; j++)
            weights->parameters[view.start + j] *= gain;
        return true;
    }
    return false;
}

/* The count of notes if there is none with this key. */
static int find_note(const Weights *weights, const char *key) {
    int index = 0;
    while (index < weights->note_count && strcmp(weights->notes[index].key, key) != 0)
        index++;
    return index;
}

SideeyeStatus weights_set_note(Weights *weights, const char *key, const char *text, SideeyeError *error) {
    if (!nn_name_valid(key))
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "\"%.64s\" is not a valid key for a note", key);
    int index = find_note(weights, key);
    if (index == WEIGHTS_MAX_NOTES || strlen(text) >= WEIGHTS_NOTE_SIZE)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "the note \"%s\" is past the limit of %d notes of %d bytes", key, WEIGHTS_MAX_NOTES,
                         WEIGHTS_NOTE_SIZE - 1);
    WeightsNote note = {0}; // the arguments may point into the note that this replaces
    snprintf(note.key, sizeof note.key, "%s", key);
    snprintf(note.text, sizeof note.text, "%s", text);
    weights->notes[index] = note;
    weights->note_count += index == weights->note_count;
    return SIDEEYE_OK;
}

const char *weights_note(const Weights *weights, const char *key) {
    int index = find_note(weights, key);
    return index < weights->note_count ? weights->notes[index].text : NULL;
}
