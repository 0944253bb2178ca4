/* Each worker takes one picture at a time from file to file, and they take turns on the device. So while one
 * computes the others read and write, and memory holds one picture a worker. */
#include "cli/batch.h"

#include "cli/assumptions.h"
#include "cli/interrupt.h"
#include "cli/paths.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIN_WORKERS = 3, MAX_WORKERS = 8, BAR_COLUMNS = 30, PERCENT = 100, NO_BAR = -1 };

typedef struct {
    const Plan *plan;
    const Recipe *recipe;
    atomic_size_t next_job, written;
    _Atomic Exit fatal;
    pthread_mutex_t turn; /* guards those below */
    SideeyeContext *context;
    SideeyeModel *model;
    Assumptions assumptions;
    size_t begun; /* pictures that have had their turn */
    int shown_percent;
} Batch;

static bool show_bar(void *shared, double done) {
    Batch *batch = shared;
    int percent = (int)lround(PERCENT * done);
    if (percent == batch->shown_percent)
        return true;
    batch->shown_percent = percent;
    char bar[BAR_COLUMNS + 1] = "";
    memset(bar, '#', (size_t)(BAR_COLUMNS * percent / PERCENT));
    report_status("picture %zu of %zu [%-*s] %3d%%", batch->begun, batch->plan->count, BAR_COLUMNS, bar,
                  percent);
    return true;
}

/* Also refuses a view that the model would refuse for every picture. */
static SideeyeStatus open_model(Batch *batch, SideeyeError *error) {
    SideeyeStatus status = sideeye_model_open(batch->context, batch->recipe->model, &batch->model, error);
    if (!status)
        status = sideeye_model_check_view(
            batch->model, &(SideeyeView){.uniform_px = batch->recipe->viewing.uniform_px}, error);
    if (status || !recipe_synthesises(batch->recipe))
        return status;
    SideeyeSynthesis synthesis = batch->recipe->synthesis;
    synthesis.progress = isatty(STDERR_FILENO) ? show_bar : NULL;
    synthesis.user = batch;
    return sideeye_model_set_synthesis(batch->model, &synthesis, error);
}

/* The model waits for the first good picture, so that a bad one does not wait for kernels to compile. */
static bool foveate_in_turn(Batch *batch, const Job *job, Scene *scene, char **comment) {
    SideeyeError error;
    if (!batch->fatal && !batch->model && open_model(batch, &error))
        batch->fatal = report_error(&error);
    if (batch->fatal)
        return false;
    assumptions_report(&batch->assumptions, scene, batch->plan->count > 1 ? job->input : NULL);
    batch->begun++;
    batch->shown_percent = NO_BAR;
    SideeyeStatus status = recipe_apply(batch->recipe, batch->model, scene, comment, &error);
    if (batch->shown_percent != NO_BAR)
        report_status("%s", "");
    if (status == SIDEEYE_OK)
        return true;
    report("%s: %s", job_input_name(job), error.message);
    if (error.status == SIDEEYE_ERROR_DEVICE)
        batch->fatal = EXIT_FAILED;
    return false;
}

/* A pipe has no partial file to clear away, and may block for ever. */
static bool leaves_a_file(const char *path) {
    struct stat info;
    return path && (stat(path, &info) != 0 || S_ISREG(info.st_mode));
}

static bool write_output(const Plan *plan, const Job *job, const Scene *scene, const char *comment) {
    if (plan->folder && path_make_folders(job->output))
        return false;
    bool holds = leaves_a_file(job->output);
    if (holds && !interrupt_hold())
        return false;
    SideeyeError error;
    const SideeyeMetadata metadata = {scene->info.dots_per_inch, comment};
    bool written = !sideeye_image_write_with(job->output, &scene->image, plan->format, &metadata, &error);
    if (holds)
        interrupt_release();
    if (!written)
        report_error(&error);
    return written;
}

static void do_job(Batch *batch, const Job *job) {
    Scene scene;
    SideeyeError error;
    if (scene_read(&batch->recipe->viewing, job->input, &scene, &error)) {
        report_error(&error);
        return;
    }
    char *comment = NULL;
    pthread_mutex_lock(&batch->turn);
    bool foveated = foveate_in_turn(batch, job, &scene, &comment);
    pthread_mutex_unlock(&batch->turn);
    if (foveated && write_output(batch->plan, job, &scene, comment))
        batch->written++;
    free(comment);
    sideeye_image_free(&scene.image);
}

static void *work(void *shared) {
    Batch *batch = shared;
    for (size_t i = batch->next_job++; i < batch->plan->count && !batch->fatal; i = batch->next_job++)
        do_job(batch, &batch->plan->jobs[i]);
    return NULL;
}

/* A GPU outruns several cores' worth of decoding and encoding. */
static size_t worker_count(size_t jobs) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t wanted = cores < MIN_WORKERS ? MIN_WORKERS : (size_t)cores;
    wanted = wanted < MAX_WORKERS ? wanted : MAX_WORKERS;
    return wanted < jobs ? wanted : jobs;
}

static void run_workers(Batch *batch) {
    pthread_t workers[MAX_WORKERS];
    size_t wanted = worker_count(batch->plan->count);
    size_t started = 0;
    pthread_mutex_lock(&batch->turn); // the first pictures are read while OpenCL starts
    while (started < wanted && pthread_create(&workers[started], NULL, work, batch) == 0)
        started++;
    SideeyeError error;
    if (!started)
        batch->fatal = report_exit(EXIT_FAILED, "cannot start a thread");
    else if (sideeye_open(&batch->recipe->settings, &batch->context, &error))
        batch->fatal = report_error(&error);
    pthread_mutex_unlock(&batch->turn);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
}

static void summarise(const Plan *plan, size_t written) {
    if (plan->other_files)
        report("skipped %zu file%s not named as PNG, JPEG or WebP", plan->other_files,
               plural(plan->other_files));
    if (plan->count > 1)
        report("wrote %zu of %zu pictures to %s", written, plan->count, plan->folder);
}

Exit batch_run(const Plan *plan, const Recipe *recipe) {
    Batch batch = {.plan = plan, .recipe = recipe, .turn = PTHREAD_MUTEX_INITIALIZER};
    run_workers(&batch);
    sideeye_model_close(&batch.model);
    sideeye_close(&batch.context);
    if (!batch.fatal || batch.written)
        summarise(plan, batch.written);
    if (batch.fatal)
        return batch.fatal;
    return batch.written == plan->count && !plan->is_incomplete ? EXIT_DONE : EXIT_FAILED;
}
