/* Training the networks. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_TRAINING_H
#define SIDEEYE_PUBLIC_TRAINING_H

#include "context.h"

typedef struct {
    int step, steps;
    double loss;          /* of this step */
    double held_out_loss; /* NaN unless it was measured at this step */
    bool saved;           /* a checkpoint was written at this step */
} SideeyeTrainingProgress;

/* A position in a picture of any size: so many pixels plus so much of its width or height. */
typedef struct {
    double px, share;
} SideeyeOffset;

/* What `fgn` learns from: each picture with a target. */
typedef struct {
    const char *const *targets; /* a path for each picture, or NULL to make the targets with `model` */
    const char *model;          /* as for sideeye_model_open */
    SideeyeOffset x, y;         /* the fixation of every target */
    double fovea_px;
    double pixel_weight;     /* of the mean absolute difference, with colour from 0 to 1 */
    double fovea_weight;     /* added to that in the fovea */
    double statistic_weight; /* of the statistic error */
    double shape_weight;     /* of the shape that the result keeps beyond what the target does */
} SideeyePairs;

typedef struct {
    const char *model;      /* "fast" or "fgn" */
    const char *start_path; /* weights to train on from, or NULL for seeded ones */
    int width;          /* of `fgn`; a narrower start is widened. Zero is the start's, else the paper's 256 */
    SideeyePairs pairs; /* for `fgn` only */
    const char *const *pictures; /* paths; one in twenty is held out */
    int picture_count;
    const char *weights_path;    /* written when training ends */
    const char *checkpoint_path; /* written as training goes, and removed when it ends */
    bool half_precision;         /* the weights, but not checkpoints, are written in float16 */
    bool resume;                 /* go on from the checkpoint, exactly as if never stopped */
    int steps;
    int batch;            /* crops a step */
    int crop_px;          /* a multiple of 32 */
    int checkpoint_steps; /* steps between checkpoints, each with a held-out loss */
    double learning_rate; /* at its peak; zero is one that suits the model and its width */
    uint64_t seed;
    /* Called after every step. False writes a checkpoint and ends with SIDEEYE_STOPPED. May be NULL. */
    bool (*progress)(void *user, const SideeyeTrainingProgress *progress);
    void *user;
} SideeyeTraining;

SIDEEYE_API SideeyeTraining sideeye_default_training(void);

SIDEEYE_API SideeyeStatus sideeye_train(SideeyeContext *context, const SideeyeTraining *training,
                                        SideeyeError *error);

#endif
