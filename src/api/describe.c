#include "api/model.h"
#include "base/embedded.h"
#include "base/error.h"
#include "base/random.h"
#include "viewing/view.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

enum { NUMBER_BYTES = 24, DIGITS = 10 };

uint64_t sideeye_hash(uint64_t hash, const void *data, size_t size) {
    return hash_bytes(hash, data, size);
}

static uint64_t weights_hash(SideeyeModel *model) {
    const Weights *weights = &model->weights;
    if (!model->weights_hash)
        model->weights_hash =
            hash_bytes(0, weights->parameters, weights->graph.parameter_count * sizeof *weights->parameters);
    return model->weights_hash;
}

/* Tells apart builds of one version whose models differ. */
static uint64_t kernels_hash(SideeyeModel *model) {
    if (!model->kernels_hash)
        for (const EmbeddedFile *file = embedded_kernels; file->path; file++)
            model->kernels_hash = hash_bytes(model->kernels_hash, file->data, file->size);
    return model->kernels_hash;
}

static json_t *describe_gaze(const SideeyeView *view) {
    if (view->uniform_px > 0)
        return json_pack("{sf}", "uniform_px", view->uniform_px);
    return json_pack("{s[ff] sf}", "fixation_px", view->x, view->y, "fovea_px", view->fovea_px);
}

SideeyeStatus sideeye_describe_glance(SideeyeModel *model, const SideeyeView *view,
                                      char text[SIDEEYE_DESCRIPTION_BYTES], SideeyeError *error) {
    text[0] = '\0';
    SideeyeStatus status = sideeye_model_check_view(model, view, error);
    if (status)
        return status;
    char hash[NUMBER_BYTES] = "";
    char kernels[NUMBER_BYTES];
    char seed[NUMBER_BYTES]; // as text, since JSON's numbers do not hold 64 bits
    if (model->weights.parameters)
        snprintf(hash, sizeof hash, "%016" PRIx64, weights_hash(model));
    snprintf(kernels, sizeof kernels, "%016" PRIx64, kernels_hash(model));
    snprintf(seed, sizeof seed, "%" PRIu64, view->seed);
    json_t *record =
        json_pack("{ss ss ss ss ss? ss sf sf sb}", "software", "sideeye-cl", "version", sideeye_version(),
                  "kernels", kernels, "model", model->kind->name, "weights", *hash ? hash : NULL, "seed",
                  seed, "pixels_per_degree", view_pixels_per_degree(view), "density", view_density(view),
                  "flat", view->is_flat);
    size_t size = 0;
    if (json_object_update_new(record, describe_gaze(view)) == 0)
        size = json_dumpb(record, text, SIDEEYE_DESCRIPTION_BYTES, JSON_REAL_PRECISION(DIGITS));
    json_decref(record);
    bool fits = size > 0 && size < SIDEEYE_DESCRIPTION_BYTES;
    text[fits ? size : 0] = '\0';
    return fits ? SIDEEYE_OK : error_out_of_memory(error);
}
