#include "cli/eval/evaluation.h"

#include <math.h>
#include <stdlib.h>

enum { CELL_COLUMNS = 10 };

static void print_cell(FILE *stream, double value, int decimals, const char *unit) {
    char text[32] = "n/a";
    if (!isnan(value))
        snprintf(text, sizeof text, "%.*f%s", decimals, value, unit);
    fprintf(stream, "%*s", CELL_COLUMNS, text);
}

/* The label comes last, since a file's name can have any width. */
static void print_row(const Evaluation *evaluation, Subject subject, FILE *stream) {
    Summary summary = summary_of(evaluation, subject);
    print_cell(stream, PERCENT * summary.mean.statistic_mean, 1, "%");
    print_cell(stream, PERCENT * summary.mean.statistic_deviation, 1, "%");
    print_cell(stream, PERCENT * summary.worst_error, 1, "%");
    print_cell(stream, PERCENT * summary.share_under_bound, 0, "%");
    print_cell(stream, summary.mean.fovea_levels, 2, "");
    print_cell(stream, summary.mean.distance_levels, 2, "");
    print_cell(stream, summary.mean.shape, 2, "");
    print_cell(stream, summary.mean.fine_position, 2, "");
    print_cell(stream, summary.mean.coarse_position, 2, "");
    char *label = subject_label(evaluation, subject);
    fprintf(stream, "  %s%s\n", subject == MODEL ? "" : "control: ", label);
    free(label);
}

void print_table(const Evaluation *evaluation, FILE *stream) {
    fprintf(stream, "Means over %zu picture%s\n\n", evaluation->count, plural(evaluation->count));
    fprintf(stream, "      Statistic error against ttm            Levels apart         Kept at %g px\n",
            evaluation->ring_px);
    fprintf(stream,
            "      mean deviation     worst  under %g%%  in fovea  from ttm     shape      fine    coarse\n",
            PERCENT * PAPER_ERROR_BOUND);
    for (Subject subject = 0; subject < SUBJECTS; subject++)
        print_row(evaluation, subject, stream);
    double network_levels = mean_network_fovea_levels(evaluation);
    if (!isnan(network_levels))
        fprintf(stream, "\nThe network itself, with nothing pasted, is %.2f levels apart in the fovea.\n",
                network_levels);
}
