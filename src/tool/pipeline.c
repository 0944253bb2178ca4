#include "tool/pipeline.h"

#include <limits.h>

typedef struct {
    Pipeline *pipeline;
    int stage;
    pthread_t thread;
} Worker;

/* False if the frame will never come. */
static bool await_frame(Pipeline *pipeline, int stage, long frame) {
    pthread_mutex_lock(&pipeline->lock);
    while (frame < pipeline->end && frame >= (stage ? pipeline->done[stage - 1]
                                                    : pipeline->done[pipeline->last_stage] + pipeline->slots))
        pthread_cond_wait(&pipeline->moved, &pipeline->lock);
    bool comes = frame < pipeline->end;
    pthread_mutex_unlock(&pipeline->lock);
    return comes;
}

static void finish_frame(Pipeline *pipeline, int stage, long frame, bool goes_on) {
    pthread_mutex_lock(&pipeline->lock);
    if (goes_on) {
        pipeline->done[stage]++;
    } else if (frame < pipeline->end) {
        pipeline->end = frame;
        pipeline->is_ending = true;
    }
    pthread_cond_broadcast(&pipeline->moved);
    pthread_mutex_unlock(&pipeline->lock);
}

static void *work(void *opaque) {
    const Worker *worker = opaque;
    Pipeline *pipeline = worker->pipeline;
    for (long frame = 0; await_frame(pipeline, worker->stage, frame); frame++)
        finish_frame(pipeline, worker->stage, frame, pipeline->stages[worker->stage](pipeline->user, frame));
    return NULL;
}

bool pipeline_run(Pipeline *pipeline) {
    pipeline->end = LONG_MAX;
    pipeline->last_stage = PIPELINE_MAX_STAGES - 1;
    while (!pipeline->stages[pipeline->last_stage])
        pipeline->last_stage--;
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->moved, NULL);
    Worker workers[PIPELINE_MAX_STAGES];
    int stage =
        pipeline->last_stage; // the first stage starts last, so that nothing is read unless all have started
    for (; stage >= 0; stage--) {
        workers[stage] = (Worker){.pipeline = pipeline, .stage = stage};
        if (pthread_create(&workers[stage].thread, NULL, work, &workers[stage]) != 0) {
            finish_frame(pipeline, stage, 0, false);
            break;
        }
    }
    for (int started = stage + 1; started <= pipeline->last_stage; started++)
        pthread_join(workers[started].thread, NULL);
    pthread_cond_destroy(&pipeline->moved);
    pthread_mutex_destroy(&pipeline->lock);
    return stage < 0;
}
