/* Counts a batch's pictures, and shows its progress: in place on a terminal, and ever more rarely in a log.
 */
#ifndef SIDEEYE_CLI_BATCH_TALLY_H
#define SIDEEYE_CLI_BATCH_TALLY_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { OUTCOME_WRITTEN, OUTCOME_UP_TO_DATE, OUTCOME_FAILED, OUTCOMES } Outcome;

typedef struct {
    pthread_mutex_t lock;
    size_t total, finished, counts[OUTCOMES];
    size_t paced_from; /* the pictures that were finished at `paced_seconds` */
    double paced_seconds, finished_seconds, shown_seconds, interval_seconds;
    int shown_percent;
    bool is_terminal, is_showing;
} Tally;

Tally tally_start(size_t total);

/* From any thread. */
void tally_add(Tally *tally, Outcome outcome);

/* For SideeyeSynthesis, on a terminal: a bar for the picture in hand. */
bool tally_show_bar(void *tally, double done);

/* Takes the line of progress off a terminal. */
void tally_clear(Tally *tally);

void tally_summarise(const Tally *tally, const char *folder);

#endif
