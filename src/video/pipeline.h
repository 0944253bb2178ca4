/* Takes numbered frames through reading, computing and writing, each on a thread of its own and in order. */
#ifndef SIDEEYE_VIDEO_PIPELINE_H
#define SIDEEYE_VIDEO_PIPELINE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    PIPELINE_STAGES = 3,
    PIPELINE_SLOTS = PIPELINE_STAGES + 1, /* frames under way at once, so frame n may own slot n % this */
};

/* False ends the video before this frame. The earlier frames still go through every stage. */
typedef bool PipelineStage(void *user, long frame);

/* Starts zeroed, but for the first two. */
typedef struct {
    PipelineStage *stages[PIPELINE_STAGES];
    void *user;
    atomic_bool is_ending;      /* some stage has returned false, so a blocked one should give up */
    long done[PIPELINE_STAGES]; /* frames that have left each stage */
    long end;
    pthread_mutex_t lock;
    pthread_cond_t moved;
} Pipeline;

/* False, with nothing done, if a thread cannot start. */
bool pipeline_run(Pipeline *pipeline);

#endif
