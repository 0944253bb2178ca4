/* Synthesis of one ring from noise, coarse to fine, by gradient descent on the pooled statistics. */
#ifndef SIDEEYE_MODELS_TTM_SYNTHESIS_H
#define SIDEEYE_MODELS_TTM_SYNTHESIS_H

#include "cl/view/geometry.h"
#include "cl/view/ttm.h"
#include "vision/statistics/statistics.h"

/* All zeros is a valid start. */
typedef struct {
    Statistics *statistics;
    Buffer original, outer, palette, ranges, picture, coarser, gradient, averages;
    Buffer result;
    Ring result_ring;
} Synthesis;

typedef struct {
    Ring ring;
    int iterations; /* at full resolution */
    float pooling_rate;
    bool meets_result; /* the synthesis's last result is the next ring out, which this one must meet */
    /* Told what share of this ring's work each step was. */
    void (*advance)(void *user, double share);
    void *user;
} SynthesisTask;

/* Fills `result`, which has the layout of `window`. */
void synthesis_run(Device *device, Synthesis *synthesis, const SynthesisTask *task, const Buffer *window);
void synthesis_release(Synthesis *synthesis);

/* The parts of a run, for the checks of their kernels. */
Canvas synthesis_canvas(const Ring *ring, int halvings);
void synthesis_resample(Device *device, const Buffer *from, Buffer *to, Resampling resampling);
void synthesis_start(Device *device, Synthesis *synthesis, Ring ring, Canvas canvas, Start start);
void synthesis_step(Device *device, Synthesis *synthesis, Ring ring, Canvas canvas, Descent descent);

#endif
