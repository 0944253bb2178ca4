/* The progress of training: a live line on a terminal, and a line now and then in a log. */
#ifndef SIDEEYE_CLI_SHOW_PROGRESS_H
#define SIDEEYE_CLI_SHOW_PROGRESS_H

#include "sideeye.h"

typedef struct {
    char text[64];
} TimeLeft;

/* As in ", 2 min 5 s left", or empty for NaN. */
TimeLeft describe_time_left(double seconds);

/* Starts zeroed. */
typedef struct {
    int first_step, last_step;
    double first_seconds, shown_seconds;
    double loss_sum; /* over the steps since the last line */
    int loss_count;
} Progress;

void progress_show(Progress *progress, const SideeyeTrainingProgress *now);

#endif
