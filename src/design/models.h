/* The models that can be chosen by name alone. */
#ifndef SIDEEYE_DESIGN_MODELS_H
#define SIDEEYE_DESIGN_MODELS_H

#include <stdbool.h>

typedef struct {
    const char *name, *summary;
    bool is_slow;   /* seconds a view: too slow to follow a pointer, or to draw maps unasked */
    int max_pixels; /* for a visitor, where a view cannot be stopped and costs by the pixel; else zero */
} NamedModel;

enum { NAMED_MODEL_COUNT = 5 };

/* The default comes first. */
extern const NamedModel named_models[NAMED_MODEL_COUNT];

/* NULL for anything else, such as a path. */
const NamedModel *model_named(const char *name);

#endif
