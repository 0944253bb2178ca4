/* What every model provides. Failures are recorded on the device. */
#ifndef SIDEEYE_MODELS_MODEL_H
#define SIDEEYE_MODELS_MODEL_H

#include "vision/picture.h"

typedef struct {
    const char *name;
    size_t state_bytes; /* handed to the functions below, zeroed at first */
    /* `weights_path` is NULL for the model's own weights. May itself be NULL. */
    void (*open)(Device *device, void *state, const char *weights_path);
    void (*render)(Device *device, void *state, const Picture *picture, const SideeyeView *view,
                   Picture *glance);
    void (*release)(void *state);
} ModelKind;

extern const ModelKind blur_model, disarray_model, fast_model;

#endif
