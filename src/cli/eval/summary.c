#include "cli/eval/evaluation.h"
#include "tool/paths.h"
#include "tool/printable.h"

#include <math.h>

typedef struct {
    double sum, count;
} Mean;

static double include(Mean *mean, double value) {
    if (!isnan(value)) {
        mean->sum += value;
        mean->count++;
    }
    return mean->count > 0 ? mean->sum / mean->count : NAN;
}

Summary summary_of(const Evaluation *evaluation, Subject subject) {
    struct {
        Mean error, deviation, fovea, distance, shape, fine, coarse, under_bound;
    } means = {0};
    Summary summary = {.worst_error = NAN};
    for (size_t i = 0; i < evaluation->count; i++) {
        const SideeyeComparison *one = &evaluation->scores[i].of[subject];
        double error = one->statistic_mean;
        summary.mean = (SideeyeComparison){
            .statistic_mean = include(&means.error, error),
            .statistic_deviation = include(&means.deviation, one->statistic_deviation),
            .fovea_levels = include(&means.fovea, one->fovea_levels),
            .distance_levels = include(&means.distance, one->distance_levels),
            .shape = include(&means.shape, one->shape),
            .fine_position = include(&means.fine, one->fine_position),
            .coarse_position = include(&means.coarse, one->coarse_position),
        };
        summary.worst_error = fmax(summary.worst_error, error);
        summary.share_under_bound =
            include(&means.under_bound, isnan(error) ? NAN : (double)(error < PAPER_ERROR_BOUND));
    }
    return summary;
}

double mean_network_fovea_levels(const Evaluation *evaluation) {
    Mean mean = {0};
    double so_far = NAN;
    for (size_t i = 0; i < evaluation->count; i++)
        so_far = include(&mean, evaluation->scores[i].network_fovea_levels);
    return so_far;
}

char *subject_label(const Evaluation *evaluation, Subject subject) {
    static const char *const controls[SUBJECTS] = {
        [SECOND_SEED] = "second ttm seed", [BLUR] = "blur", [UNCHANGED] = "unchanged picture"};
    return printable(subject == MODEL ? path_name(evaluation->recipe.model) : controls[subject]);
}
