#include "base/clock.h"
#include "cli/eval/evaluation.h"
#include "cli/files/interrupt.h"
#include "cli/show/progress.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Making a reference takes far longer than the rest, so each has a pace of its own. */
typedef struct {
    size_t done, left;
    double seconds;
} Pace;

typedef struct {
    const Plan *plan;
    Evaluation *evaluation;
    SideeyeContext *context;
    SideeyeModel *model, *ttm, *blur;
    Pace pictures, syntheses;
    Exit fatal;
} Run;

/* The picture in hand. */
typedef struct {
    const Job *job;
    SideeyeView view;
    SideeyeImage picture, reference, subjects[SUBJECTS];
} Sitting;

/* Hidden, so that no picture's subfolder has its name, and `train --targets` passes over it. */
char *second_seed_path(const Plan *plan, const Job *job) {
    const char *name = job->output + strlen(plan->folder);
    char *below = text_format(".seed-%d/%s", CONTROL_SEED, name + strspn(name, "/"));
    char *path = path_join(plan->folder, below);
    free(below);
    return path;
}

/* A broken link counts as stored, so that it is reported and not replaced. */
static bool is_missing(const char *path) {
    struct stat info;
    return lstat(path, &info) != 0;
}

static bool has_second_seed(const Run *run, const Job *job) {
    return (size_t)(job - run->plan->jobs) % (size_t)run->evaluation->second_seed_every == 0;
}

static size_t count_missing(const Run *run, const Job *job) {
    char *second = second_seed_path(run->plan, job);
    size_t count =
        (size_t)is_missing(job->output) + (size_t)(has_second_seed(run, job) && is_missing(second));
    free(second);
    return count;
}

/* NaN while there is work left and none has been timed. */
static double seconds_left(Pace pace) {
    if (!pace.left)
        return 0;
    return pace.done ? pace.seconds / (double)pace.done * (double)pace.left : NAN;
}

static void show_progress(const Run *run, const Job *job) {
    double left = seconds_left(run->pictures) + seconds_left(run->syntheses);
    TimeLeft time = describe_time_left(left);
    report_status("picture %zu of %zu, %zu ttm output%s to make%s", (size_t)(job - run->plan->jobs) + 1,
                  run->plan->count, run->syntheses.left, plural(run->syntheses.left), time.text);
}

/* Returns false, for the caller to pass on. */
static bool fail(Run *run, const Sitting *sitting, const SideeyeError *error) {
    report("%s: %s", sitting->job->input, error->message);
    if (error->status == SIDEEYE_ERROR_DEVICE)
        run->fatal = EXIT_FAILED;
    return false;
}

static bool render(Run *run, const Sitting *sitting, SideeyeModel *model, uint64_t seed,
                   SideeyeImage *output) {
    SideeyeView view = sitting->view;
    view.seed = seed;
    SideeyeError error;
    if (sideeye_image_create(sitting->picture.width, sitting->picture.height, output, &error) ||
        sideeye_foveate(model, &sitting->picture, &view, output, &error))
        return fail(run, sitting, &error);
    return true;
}

static bool read_image(const char *path, SideeyeImage *image) {
    SideeyeError error;
    bool failed = sideeye_image_read(path, image, &error);
    if (failed)
        report_error(&error);
    return !failed;
}

static bool read_picture(Run *run, Sitting *sitting) {
    if (!read_image(sitting->job->input, &sitting->picture))
        return false;
    Scene scene;
    SideeyeError error;
    if (scene_of_size(&run->evaluation->recipe.viewing, sitting->picture.width, sitting->picture.height,
                      &scene, &error))
        return fail(run, sitting, &error);
    sitting->view = scene.view;
    return !sideeye_check_comparable(&sitting->picture, &sitting->view, NULL, &error) ||
           fail(run, sitting, &error);
}

/* Leaves `output` empty if nothing is stored. */
static bool read_stored(const Sitting *sitting, const char *path, SideeyeImage *output) {
    if (is_missing(path))
        return true;
    if (!read_image(path, output))
        return false;
    SideeyeError error;
    bool is_stale = sideeye_check_comparable(&sitting->picture, &sitting->view, output, &error);
    if (is_stale)
        report("%s: not made from %s with this view (%s); remove it, or choose other --references", path,
               sitting->job->input, error.message);
    return !is_stale;
}

static bool store(const char *path, const SideeyeImage *image) {
    if (path_make_folders(path) || !interrupt_hold())
        return false;
    SideeyeError error;
    bool failed = sideeye_image_write(path, image, SIDEEYE_PNG, &error);
    interrupt_release();
    if (failed)
        report_error(&error);
    return !failed;
}

static bool make_if_missing(Run *run, const Sitting *sitting, const char *path, uint64_t seed,
                            SideeyeImage *output) {
    if (output->pixels)
        return true;
    double started = clock_seconds();
    if (!render(run, sitting, run->ttm, seed, output) || !store(path, output))
        return false;
    run->syntheses.seconds += clock_seconds() - started;
    run->syntheses.done++;
    return true;
}

/* Both are checked before either is made, so that a wrong view adds nothing to the folder. */
static bool gather_ttm_outputs(Run *run, Sitting *sitting) {
    const char *first = sitting->job->output;
    char *second = second_seed_path(run->plan, sitting->job);
    SideeyeImage *control = &sitting->subjects[SECOND_SEED];
    bool is_alone = !has_second_seed(run, sitting->job);
    bool gathered = read_stored(sitting, first, &sitting->reference) &&
                    (is_alone || read_stored(sitting, second, control)) &&
                    make_if_missing(run, sitting, first, REFERENCE_SEED, &sitting->reference) &&
                    (is_alone || make_if_missing(run, sitting, second, CONTROL_SEED, control));
    free(second);
    return gathered;
}

static bool measure(Run *run, Sitting *sitting, Score *score) {
    const Evaluation *evaluation = run->evaluation;
    uint64_t seed = sitting->view.seed;
    if (!render(run, sitting, run->model, seed, &sitting->subjects[MODEL]) ||
        !render(run, sitting, run->blur, seed, &sitting->subjects[BLUR]))
        return false;
    sitting->subjects[UNCHANGED] = sitting->picture;
    *score = (Score){.path = sitting->job->input,
                     .of[SECOND_SEED] = {NAN, NAN, NAN, NAN, NAN, NAN, NAN},
                     .network_fovea_levels = NAN};
    SideeyeError error;
    SideeyeStatus status = sideeye_compare(
        run->context, &sitting->picture, &sitting->view, &sitting->reference, evaluation->ring_px,
        sitting->subjects, has_second_seed(run, sitting->job) ? SUBJECTS : SECOND_SEED, score->of, &error);
    if (!status && strcmp(sideeye_model_name(run->model), "fgn") == 0)
        status = sideeye_measure_fgn_fovea(run->model, &sitting->picture, &sitting->view,
                                           &score->network_fovea_levels, &error);
    return !status || fail(run, sitting, &error);
}

static void do_job(Run *run, const Job *job) {
    Evaluation *evaluation = run->evaluation;
    Sitting sitting = {.job = job};
    size_t missing = count_missing(run, job);
    show_progress(run, job);
    bool is_ready = read_picture(run, &sitting) && gather_ttm_outputs(run, &sitting);
    double started = clock_seconds();
    if (is_ready && measure(run, &sitting, &evaluation->scores[evaluation->count])) {
        evaluation->count++;
        run->pictures.done++;
        run->pictures.seconds += clock_seconds() - started;
    }
    run->pictures.left--;
    run->syntheses.left -= missing < run->syntheses.left ? missing : run->syntheses.left;
    for (int subject = 0; subject < SUBJECTS; subject++)
        if (subject != UNCHANGED)
            sideeye_image_free(&sitting.subjects[subject]);
    sideeye_image_free(&sitting.reference);
    sideeye_image_free(&sitting.picture);
}

static Exit open_models(Run *run) {
    const Recipe *recipe = &run->evaluation->recipe;
    SideeyeError error;
    bool failed =
        sideeye_open(&recipe->settings, &run->context, &error) ||
        sideeye_model_open(run->context, recipe->model, &run->model, &error) ||
        sideeye_model_open(run->context, "ttm", &run->ttm, &error) ||
        sideeye_model_open(run->context, "blur", &run->blur, &error) ||
        sideeye_model_set_synthesis(run->ttm, &recipe->synthesis, &error) ||
        (recipe_synthesises(recipe) && sideeye_model_set_synthesis(run->model, &recipe->synthesis, &error));
    return failed ? report_error(&error) : EXIT_DONE;
}

Exit evaluation_run(const Plan *plan, Evaluation *evaluation) {
    Run run = {.plan = plan, .evaluation = evaluation, .pictures.left = plan->count};
    evaluation->scores = allocate_zeroed(plan->count, sizeof *evaluation->scores);
    for (size_t i = 0; i < plan->count; i++)
        run.syntheses.left += count_missing(&run, &plan->jobs[i]);
    run.fatal = open_models(&run);
    for (size_t i = 0; i < plan->count && !run.fatal; i++)
        do_job(&run, &plan->jobs[i]);
    evaluation->failed = plan->count - evaluation->count;
    if (!run.fatal)
        report("measured %zu of %zu picture%s, and made %zu ttm output%s in %s", evaluation->count,
               plan->count, plural(plan->count), run.syntheses.done, plural(run.syntheses.done),
               plan->folder);
    sideeye_model_close(&run.model);
    sideeye_model_close(&run.ttm);
    sideeye_model_close(&run.blur);
    sideeye_close(&run.context);
    return run.fatal;
}
