#include "cli/eval/evaluation.h"
#include "tool/printable.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { JSON_VERSION = 1, JSON_DIGITS = 9 };

static const char *const subject_keys[SUBJECTS] = {
    [MODEL] = "model", [SECOND_SEED] = "second_seed", [BLUR] = "blur", [UNCHANGED] = "unchanged"};

static json_t *figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *name_json(const char *name) {
    char *text = printable(name);
    json_t *string = json_string(text);
    free(text);
    return string;
}

/* Takes over both, as json_pack's "o" does: NULL in gives NULL out. */
static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *comparison_json(const SideeyeComparison *c) {
    return json_pack("{so so so so so so so}", "statistic_mean", figure(c->statistic_mean),
                     "statistic_deviation", figure(c->statistic_deviation), "fovea_levels",
                     figure(c->fovea_levels), "distance_levels", figure(c->distance_levels), "shape",
                     figure(c->shape), "fine_position", figure(c->fine_position), "coarse_position",
                     figure(c->coarse_position));
}

static json_t *coordinate_json(Coordinate coordinate) {
    return json_pack("{sf}", coordinate.unit == UNIT_PERCENT ? "percent" : "px", coordinate.value);
}

/* A seed has more bits than many readers' numbers, so it is text. */
static json_t *setup_json(const Evaluation *evaluation) {
    const Recipe *recipe = &evaluation->recipe;
    return json_pack("{so so so so sf sf si si sf}", "model", name_json(recipe->model), "seed",
                     json_sprintf("%llu", (unsigned long long)recipe->viewing.seed), "x",
                     coordinate_json(recipe->viewing.at.x), "y", coordinate_json(recipe->viewing.at.y),
                     "fovea_px", recipe->viewing.setup.fovea, "ring_px", evaluation->ring_px, "iterations",
                     recipe->synthesis.iterations, "second_seed_every", evaluation->second_seed_every,
                     "error_bound", PAPER_ERROR_BOUND);
}

static json_t *summary_json(const Evaluation *evaluation) {
    json_t *all = json_pack("{sI sI so}", "measured", (json_int_t)evaluation->count, "failed",
                            (json_int_t)evaluation->failed, "network_fovea_levels",
                            figure(mean_network_fovea_levels(evaluation)));
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        Summary summary = summary_of(evaluation, subject);
        json_t *one =
            with(comparison_json(&summary.mean), "worst_statistic_mean", figure(summary.worst_error));
        all = with(all, subject_keys[subject],
                   with(one, "share_under_bound", figure(summary.share_under_bound)));
    }
    return all;
}

static json_t *score_json(const Score *score) {
    json_t *all = json_pack("{so so}", "path", name_json(score->path), "network_fovea_levels",
                            figure(score->network_fovea_levels));
    for (Subject subject = 0; subject < SUBJECTS; subject++)
        all = with(all, subject_keys[subject], comparison_json(&score->of[subject]));
    return all;
}

bool print_json(const Evaluation *evaluation, FILE *stream) {
    json_t *pictures = json_array();
    for (size_t i = 0; i < evaluation->count; i++)
        json_array_append_new(pictures, score_json(&evaluation->scores[i]));
    bool is_whole = json_array_size(pictures) == evaluation->count;
    json_t *root =
        json_pack("{si ss so so so}", "format_version", JSON_VERSION, "version", sideeye_version(), "setup",
                  setup_json(evaluation), "summary", summary_json(evaluation), "pictures", pictures);
    is_whole =
        is_whole && root && !json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    fputc('\n', stream);
    json_decref(root);
    return is_whole;
}
