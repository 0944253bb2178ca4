/* What `eval` is asked, what it finds, and the forms in which it says so. */
#ifndef SIDEEYE_CLI_EVAL_EVALUATION_H
#define SIDEEYE_CLI_EVAL_EVALUATION_H

#include "cli/batch/batch.h"

#include <stdio.h>

#define PAPER_ERROR_BOUND 0.08
enum { PERCENT = 100, REFERENCE_SEED = 0, CONTROL_SEED = 1 };

/* What is compared with the reference: the model, then the controls. The last may be left out. */
typedef enum { MODEL, BLUR, UNCHANGED, SECOND_SEED, SUBJECTS } Subject;

typedef struct {
    const char *path;
    SideeyeComparison of[SUBJECTS];
    double network_fovea_levels; /* NaN unless the model is an fgn */
} Score;

typedef struct {
    Recipe recipe;
    double ring_px;
    int second_seed_every; /* pictures */
    /* Of the pictures that could be measured, in the plan's order. The caller frees `scores`. */
    Score *scores;
    size_t count;
    size_t failed;
} Evaluation;

/* Means are over the pictures that have the figure, and NaN if none has. */
typedef struct {
    SideeyeComparison mean;
    double worst_error, share_under_bound; /* of each picture's statistic_mean */
} Summary;

/* Each job's output is its picture's reference, which is read, or made if missing. A bad file is reported and
 * the rest go on. Only a failure of the device or the model, which stops them all, fails the run. */
Exit evaluation_run(const Plan *plan, Evaluation *evaluation);

/* Where the job's output with the control's seed is kept. The caller frees the path. */
char *second_seed_path(const Plan *plan, const Job *job);

Summary summary_of(const Evaluation *evaluation, Subject subject);
double mean_network_fovea_levels(const Evaluation *evaluation);

/* Printable. The caller frees the text. */
char *subject_label(const Evaluation *evaluation, Subject subject);

/* False if memory ran out. */
typedef bool Printer(const Evaluation *evaluation, FILE *stream);
Printer print_json, print_chart;
void print_table(const Evaluation *evaluation, FILE *stream);

#endif
