/* Each worker takes one picture at a time from file to file, and they take turns on the device. So while one
 * computes the others read and write, and memory holds one picture a worker. */
#include "cli/batch.h"

#include "cli/interrupt.h"
#include "cli/paths.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MIN_WORKERS = 3, MAX_WORKERS = 8 };

typedef struct {
    const Plan *plan;
    const Recipe *recipe;
    atomic_size_t next_job, written;
    _Atomic Exit fatal;
    pthread_mutex_t turn; /* guards the two below */
    SideeyeContext *context;
    SideeyeModel *model;
} Batch;

/* The model waits for the first good picture, so that a bad one does not wait for kernels to compile. */
static bool foveate_in_turn(Batch *batch, const Job *job, SideeyeImage *image) {
    const Recipe *recipe = batch->recipe;
    SideeyeError error;
    if (!batch->fatal && !batch->model &&
        sideeye_model_open(batch->context, recipe->model, &batch->model, &error))
        batch->fatal = report_error(&error);
    if (batch->fatal)
        return false;
    SideeyeView view = recipe->view;
    view.x = coordinate_px(recipe->at.x, image->width);
    view.y = coordinate_px(recipe->at.y, image->height);
    if (sideeye_foveate(batch->model, image, &view, image, &error) == SIDEEYE_OK)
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

static bool write_output(const Plan *plan, const Job *job, const SideeyeImage *image) {
    if (plan->folder && path_make_folders(job->output))
        return false;
    bool holds = leaves_a_file(job->output);
    if (holds && !interrupt_hold())
        return false;
    SideeyeError error;
    bool written = sideeye_image_write(job->output, image, plan->format, &error) == SIDEEYE_OK;
    if (holds)
        interrupt_release();
    if (!written)
        report_error(&error);
    return written;
}

static void do_job(Batch *batch, const Job *job) {
    SideeyeImage image;
    SideeyeError error;
    if (sideeye_image_read(job->input, &image, &error)) {
        report_error(&error);
        return;
    }
    pthread_mutex_lock(&batch->turn);
    bool foveated = foveate_in_turn(batch, job, &image);
    pthread_mutex_unlock(&batch->turn);
    if (foveated && write_output(batch->plan, job, &image))
        batch->written++;
    sideeye_image_free(&image);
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
        report("skipped %zu file%s not named as PNG or JPEG", plan->other_files, plural(plan->other_files));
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
