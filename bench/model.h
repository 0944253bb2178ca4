/* The models that can be timed: those that can be used, and fgn without trained weights. */
#ifndef SIDEEYE_BENCH_MODEL_H
#define SIDEEYE_BENCH_MODEL_H

#include "sideeye.h"

#include <string.h>

static inline bool is_fgn(const char *name) {
    return strcmp(name, "fgn") == 0;
}

/* As sideeye_model_open, but "fgn" is the paper's network with seeded weights. */
static inline SideeyeStatus open_to_measure(SideeyeContext *context, const char *name, SideeyeModel **model,
                                            SideeyeError *error) {
    return is_fgn(name) ? sideeye_model_open_untrained_fgn(context, 0, model, error)
                        : sideeye_model_open(context, name, model, error);
}

#endif
