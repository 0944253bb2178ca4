#include "design/models.h"

#include <string.h>

const NamedModel named_models[NAMED_MODEL_COUNT] = {
    {"fast", "the default", false, 0},
    {"ttm", "the reference, slow", true, 0},
    {"fgn", "the paper's network, slow", true, 2500000},
    {"disarray", "fast without its network", false, 0},
    {"blur", "the naive baseline", false, 0},
};

const NamedModel *model_named(const char *name) {
    for (int i = 0; i < NAMED_MODEL_COUNT; i++)
        if (strcmp(name, named_models[i].name) == 0)
            return &named_models[i];
    return NULL;
}
