/* Checking and timing a model under one tuning after another. */
#ifndef SIDEEYE_TUNE_TRIAL_H
#define SIDEEYE_TUNE_TRIAL_H

#include "models/model.h"

typedef struct {
    Device *device;
    const ModelKind *kind;
    Weights weights;
    SideeyeImage picture, glance;
    SideeyeImage trusted; /* the first glance that passed, or empty */
} Trials;

/* `kind` is fast, or fgn, which gets seeded weights at `fgn_width`. Close it after a failure too. */
SideeyeStatus trials_open(Device *device, const ModelKind *kind, int fgn_width, int width, int height,
                          Trials *trials, SideeyeError *error);
void trials_close(Trials *trials);

/* Leaves the device with this back end and tuning, and gives the seconds of each class of layer.
 * Fails if any result is wrong, or the buffers outgrow the smallest card that the models promise to fit. */
SideeyeStatus trial_run(Trials *trials, SideeyeGemm gemm, const Tuning *tuning,
                        double seconds[CONV_CLASS_COUNT], SideeyeError *error);

#endif
