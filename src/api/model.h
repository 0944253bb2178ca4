/* The model behind the public handle. model.c opens it, and foveate.c gives it pictures. */
#ifndef SIDEEYE_API_MODEL_H
#define SIDEEYE_API_MODEL_H

#include "models/model.h"
#include "viewing/projection.h"

struct SideeyeModel {
    Device *device;
    const ModelKind *kind;
    void *state;
    Weights weights;
    Picture picture, glance;
    Projection projection;
    SideeyeWork work;
    uint64_t weights_hash, kernels_hash; /* zero until they are first asked for */
};

void model_release_pictures(SideeyeModel *model);

#endif
