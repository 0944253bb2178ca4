/* Each worker takes one picture at a time from file to file, and they take turns on the devices. So while
 * some compute the others read and write, and memory holds one picture a worker. */
#include "cli/batch/batch.h"

#include "cli/batch/leftovers.h"
#include "cli/batch/pool.h"
#include "cli/batch/tally.h"
#include "cli/files/output.h"
#include "cli/show/assumptions.h"
#include "tool/paths.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIN_WORKERS = 3, MAX_WORKERS = 8 }; /* for each device */
enum { MAX_UNWRITTEN_IN_A_ROW = 20 };

typedef struct {
    const Plan *plan;
    const Recipe *recipe;
    bool keeps_outputs; /* those that are up to date */
    Pool pool;
    Tally tally;
    atomic_size_t next_job, unwritten_in_a_row;
    _Atomic Exit fatal;
    pthread_mutex_t assumptions_lock;
    Assumptions assumptions;
} Batch;

/* A picture on its way from file to file. */
typedef struct {
    const Job *job;
    Scene scene;
    uint64_t input_hash;
    SideeyeStoredImage stored; /* the output of an earlier run, if there is a whole one */
    char *record;
    SideeyeImage output; /* stays empty if the stored one is up to date */
} Task;

/* Returns true for the first to stop the batch, which is the one to say why. */
static bool stop(Batch *batch, Exit status) {
    Exit running = EXIT_DONE;
    return atomic_compare_exchange_strong(&batch->fatal, &running, status);
}

/* Also refuses a view that the model would refuse for every picture. */
static SideeyeStatus open_model(Batch *batch, Member *device, SideeyeError *error) {
    const Recipe *recipe = batch->recipe;
    SideeyeStatus status = sideeye_model_open(device->context, recipe->model, &device->model, error);
    if (!status)
        status = sideeye_model_check_view(device->model,
                                          &(SideeyeView){.uniform_px = recipe->viewing.uniform_px}, error);
    if (status || !recipe_synthesises(recipe))
        return status;
    SideeyeSynthesis synthesis = recipe->synthesis;
    synthesis.progress = batch->tally.is_terminal && batch->pool.count == 1 ? tally_show_bar : NULL;
    synthesis.user = &batch->tally;
    return sideeye_model_set_synthesis(device->model, &synthesis, error);
}

/* The model waits for the first good picture, so that a bad one does not wait for kernels to compile. */
static Member *take_device(Batch *batch, Members *tried) {
    for (;;) {
        Member *device = pool_take(&batch->pool, tried);
        if (!device && pool_is_spent(&batch->pool))
            stop(batch, EXIT_FAILED);
        SideeyeError error = {.status = SIDEEYE_OK};
        if (!device || (!batch->fatal && (device->model || !open_model(batch, device, &error))))
            return device;
        if (error.status != SIDEEYE_ERROR_DEVICE && error.status != SIDEEYE_ERROR_MEMORY) {
            if (error.status)
                stop(batch, report_error(&error)); // once, since devices start one after another
            pool_return(&batch->pool, device, false);
            return NULL;
        }
        pool_retire(&batch->pool, device, &error);
    }
}

static bool is_up_to_date(const Batch *batch, const Task *task) {
    const SideeyeStoredImage *stored = &task->stored;
    Size size = recipe_output_size(batch->recipe, &task->scene);
    return stored->comment && task->record && strcmp(stored->comment, task->record) == 0 &&
           stored->format == batch->plan->format && stored->width == size.width &&
           stored->height == size.height;
}

static SideeyeStatus compute(Batch *batch, SideeyeModel *model, Task *task, SideeyeError *error) {
    pthread_mutex_lock(&batch->assumptions_lock);
    assumptions_report(&batch->assumptions, &task->scene, batch->plan->count > 1 ? task->job->input : NULL);
    pthread_mutex_unlock(&batch->assumptions_lock);
    if (!task->record &&
        recipe_record(batch->recipe, model, &task->scene, task->input_hash, &task->record, error))
        return error->status;
    if (is_up_to_date(batch, task))
        return SIDEEYE_OK;
    return recipe_render(batch->recipe, model, &task->scene, &task->output, error);
}

/* A picture goes on to another device if one fails, or has too little memory for it. */
static bool compute_on_any(Batch *batch, Task *task) {
    Members tried = 0;
    SideeyeError error;
    SideeyeStatus status = SIDEEYE_OK;
    for (Member *device = take_device(batch, &tried); device; device = take_device(batch, &tried)) {
        status = compute(batch, device->model, task, &error);
        if (status != SIDEEYE_ERROR_DEVICE)
            pool_return(&batch->pool, device, task->output.pixels);
        else
            pool_retire(&batch->pool, device, &error);
        if (status == SIDEEYE_OK)
            return true;
        if (status != SIDEEYE_ERROR_DEVICE && status != SIDEEYE_ERROR_MEMORY)
            break;
    }
    if (status && (status != SIDEEYE_ERROR_DEVICE || batch->plan->count > 1))
        report("%s: %s", job_input_name(task->job), error.message);
    return false;
}

static bool is_plain_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static bool write_output(const Plan *plan, const Task *task) {
    const char *path = task->job->output;
    if (plan->folder && path_make_folders(path))
        return false;
    OutputGuard guard;
    if (!output_begin(path, &guard))
        return false;
    SideeyeError error;
    const SideeyeMetadata metadata = {task->scene.info.dots_per_inch, task->record};
    SideeyeStatus status = sideeye_image_write_with(path, &task->output, plan->format, &metadata, &error);
    if (status == SIDEEYE_ERROR_FILE && guard.holds &&
        plan->folder) // another shard may take it for a leftover
        status = sideeye_image_write_with(path, &task->output, plan->format, &metadata, &error);
    output_end(guard);
    if (status)
        report_error(&error);
    return !status;
}

/* A full disk must not cost a farm hours of pictures that it cannot keep. */
static Outcome store(Batch *batch, const Task *task) {
    if (write_output(batch->plan, task)) {
        batch->unwritten_in_a_row = 0;
        return OUTCOME_WRITTEN;
    }
    if (++batch->unwritten_in_a_row >= MAX_UNWRITTEN_IN_A_ROW && stop(batch, EXIT_FAILED))
        report("stopping, since %d outputs in a row could not be written", MAX_UNWRITTEN_IN_A_ROW);
    return OUTCOME_FAILED;
}

static bool read_files(const Batch *batch, const Override *override, Task *task) {
    Viewing viewing = batch->recipe->viewing;
    viewing.at = override->has_fixation ? override->at : viewing.at;
    viewing.seed = override->has_seed ? override->seed : viewing.seed;
    SideeyeError error;
    if (scene_read(&viewing, task->job->input, &task->scene, &error)) {
        report_error(&error);
        return false;
    }
    task->input_hash = scene_hash(&task->scene);
    if (batch->keeps_outputs && is_plain_file(task->job->output))
        sideeye_image_inspect(task->job->output, &task->stored, NULL); // a damaged one is made again
    return true;
}

static void do_job(Batch *batch, size_t index) {
    Task task = {.job = &batch->plan->jobs[index]};
    bool is_computed =
        read_files(batch, &batch->plan->overrides[index], &task) && compute_on_any(batch, &task);
    sideeye_image_free(&task.scene.image);
    if (is_computed) {
        tally_add(&batch->tally, task.output.pixels ? store(batch, &task) : OUTCOME_UP_TO_DATE);
    } else if (!batch->fatal) {
        tally_add(&batch->tally, OUTCOME_FAILED);
        if (batch->plan->folder && is_plain_file(task.job->output))
            report("%s: left from an earlier run, and may be stale", task.job->output);
    }
    sideeye_image_free(&task.output);
    free(task.stored.comment);
    free(task.record);
}

static void *work(void *shared) {
    Batch *batch = shared;
    for (size_t i = batch->next_job++; i < batch->plan->count && !batch->fatal; i = batch->next_job++)
        do_job(batch, i);
    return NULL;
}

/* A GPU outruns several cores' worth of decoding and encoding. */
static size_t worker_count(size_t jobs, size_t devices) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t wanted = cores < MIN_WORKERS * (long)devices ? MIN_WORKERS * devices : (size_t)cores;
    wanted = wanted < MAX_WORKERS * devices ? wanted : MAX_WORKERS * devices;
    return wanted < jobs ? wanted : jobs;
}

/* The first pictures are read while OpenCL starts. */
static void run_workers(Batch *batch) {
    Leftovers leftovers = leftovers_find(batch->plan);
    pthread_t workers[MAX_WORKERS * MAX_DEVICES];
    size_t wanted = worker_count(batch->plan->count, (size_t)batch->pool.count);
    size_t started = 0;
    while (started < wanted && pthread_create(&workers[started], NULL, work, batch) == 0)
        started++;
    batch->fatal = started ? pool_open(&batch->pool, batch->recipe->settings)
                           : report_exit(EXIT_FAILED, "cannot start a thread");
    pool_start(&batch->pool);
    leftovers_remove(&leftovers);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
}

static void summarise(const Batch *batch) {
    const Plan *plan = batch->plan;
    if (plan->other_files)
        report("skipped %zu file%s not named as PNG, JPEG or WebP", plan->other_files,
               plural(plan->other_files));
    pool_summarise(&batch->pool);
    if (plan->count > 1 || batch->tally.counts[OUTCOME_UP_TO_DATE])
        tally_summarise(&batch->tally, plan->folder);
}

Exit batch_run(const Plan *plan, const Recipe *recipe, const BatchOptions *options) {
    Batch batch = {.plan = plan,
                   .recipe = recipe,
                   .keeps_outputs = plan->folder && !options->remakes_all,
                   .tally = tally_start(plan->count),
                   .assumptions_lock = PTHREAD_MUTEX_INITIALIZER};
    if (plan->count && pool_create(&options->devices, &batch.pool))
        return EXIT_FAILED;
    if (plan->count)
        run_workers(&batch);
    tally_clear(&batch.tally);
    size_t done = batch.tally.counts[OUTCOME_WRITTEN] + batch.tally.counts[OUTCOME_UP_TO_DATE];
    if (!batch.fatal || done)
        summarise(&batch);
    pool_close(&batch.pool);
    if (batch.fatal)
        return batch.fatal;
    return done == plan->count && !plan->is_incomplete ? EXIT_DONE : EXIT_FAILED;
}
