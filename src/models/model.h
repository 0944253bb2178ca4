/* What every model provides. Failures are recorded on the device. */
#ifndef SIDEEYE_MODELS_MODEL_H
#define SIDEEYE_MODELS_MODEL_H

#include "base/embedded.h"
#include "nn/weights.h"
#include "vision/picture.h"

typedef struct {
    const char *name;
    size_t state_bytes;              /* handed to the functions below, zeroed at first */
    const EmbeddedFile *own_weights; /* NULL if it has none, or they are installed as a file */
    /* NULL for a model without weights. `name` is for messages. */
    void (*open)(Device *device, void *state, const Weights *weights, const char *name);
    /* NULL for a model that synthesises nothing. The settings are in range. */
    void (*set_synthesis)(void *state, const SideeyeSynthesis *settings);
    void (*render)(Device *device, void *state, const Picture *picture, const SideeyeView *view,
                   Picture *glance);
    void (*release)(void *state);
} ModelKind;

extern const ModelKind blur_model, disarray_model, fast_model, fgn_model, ttm_model;

#endif
