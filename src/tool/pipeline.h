/* Takes numbered frames through stages, such as reading, computing and writing, each on a thread of its own
 * and in order. */
#ifndef SIDEEYE_TOOL_PIPELINE_H
#define SIDEEYE_TOOL_PIPELINE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { PIPELINE_MAX_STAGES = 3 };

/* False ends the run before this frame. The earlier frames still go through every stage. */
typedef bool PipelineStage(void *user, long frame);

/* Starts zeroed, but for the first three. */
typedef struct {
    PipelineStage *stages[PIPELINE_MAX_STAGES]; /* the rest are NULL */
    int slots; /* frames under way at once, so frame n may own slot n % this */
    void *user;
    atomic_bool is_ending;          /* some stage has returned false, so a blocked one should give up */
    long done[PIPELINE_MAX_STAGES]; /* frames that have left each stage */
    int last_stage;
    long end;
    pthread_mutex_t lock;
    pthread_cond_t moved;
} Pipeline;

/* False, with nothing done, if a thread cannot start. */
bool pipeline_run(Pipeline *pipeline);

#endif
