/* A network's architecture and parameters on the host, and their file: see docs/weights-format.md. */
#ifndef SIDEEYE_NN_WEIGHTS_H
#define SIDEEYE_NN_WEIGHTS_H

#include "nn/architecture.h"

enum { WEIGHTS_MAX_NOTES = 32, WEIGHTS_NOTE_SIZE = 256, ADAM_MOMENTS = 2 };

typedef struct {
    char key[NN_NAME_SIZE], text[WEIGHTS_NOTE_SIZE];
} WeightsNote;

/* All zeros is valid and empty. */
typedef struct {
    Architecture architecture;
    Graph graph;
    float *parameters;            /* graph.parameter_count of them */
    float *moments[ADAM_MOMENTS]; /* as many each in a checkpoint, otherwise NULL */
    int adam_steps;
    WeightsNote notes[WEIGHTS_MAX_NOTES];
    int note_count;
} Weights;

typedef enum { WEIGHTS_F32, WEIGHTS_F16 } WeightsPrecision;

/* Seeded weights that keep the variance of their inputs, and biases of zero. */
SideeyeStatus weights_create(const Architecture *architecture, uint64_t seed, Weights *weights,
                             SideeyeError *error);
void weights_free(Weights *weights);

static inline bool weights_are_checkpoint(const Weights *weights) {
    return weights->moments[0] && weights->moments[1];
}

/* Multiplies a layer's weights by `gain`, so that it can start small. False if there is no such layer. */
bool weights_scale_layer(Weights *weights, const char *layer, float gain);

/* Notes are the caller's own metadata. Setting a key again replaces its text. */
SideeyeStatus weights_set_note(Weights *weights, const char *key, const char *text, SideeyeError *error);
const char *weights_note(const Weights *weights, const char *key); /* NULL if absent */

/* Both take weights or checkpoints, and leave `weights` empty after a failure. `name` is for messages. */
SideeyeStatus weights_read(const char *path, Weights *weights, SideeyeError *error);
SideeyeStatus weights_parse(const void *data, size_t size, const char *name, Weights *weights,
                            SideeyeError *error);

/* Writes a checkpoint if there are moments, which are always F32. Refuses values that are not finite. */
SideeyeStatus weights_write(const char *path, const Weights *weights, WeightsPrecision precision,
                            SideeyeError *error);

#endif
