#include "base/clock.h"
#include "base/error.h"
#include "bench/bench.h"
#include "bench/picture.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_TIME "no time reported: "

enum { NAME_BYTES = 16, FILE_PATH_BYTES = PATH_MAX + NAME_BYTES };

/* Runs go on until there are `most`, or until there are `least` and the seconds are spent. */
typedef struct {
    int least, most;
    double seconds;
} Budget;

static const Budget WARM_BUDGET = {3, 20, 15};
static const Budget STAGE_BUDGET = {1, 5, 3};

typedef struct {
    const Bench *bench;
    char input[FILE_PATH_BYTES], output[FILE_PATH_BYTES], weights[FILE_PATH_BYTES];
    SideeyeContext *context;
    SideeyeModel *model;
    SideeyeImage first_glance;
    SideeyeError *error;
} Rig;

static bool has_room(Budget budget, int runs, double started) {
    return runs < budget.least || (runs < budget.most && clock_seconds() - started < budget.seconds);
}

static SideeyeStatus write_input(const Rig *rig, BenchResult *result) {
    const Bench *bench = rig->bench;
    SideeyeImage picture;
    SideeyeStatus status = bench->picture
                               ? sideeye_image_read(bench->picture, &picture, rig->error)
                               : sideeye_image_create(bench->width, bench->height, &picture, rig->error);
    if (status)
        return status;
    if (!bench->picture)
        paint_test_picture(&picture);
    result->bench.width = picture.width;
    result->bench.height = picture.height;
    status = sideeye_image_write(rig->input, &picture, SIDEEYE_JPEG, rig->error);
    sideeye_image_free(&picture);
    return status;
}

/* Keeps the first glance, which every later one must equal. */
static const char *judge(Rig *rig, const SideeyeImage *picture, const SideeyeView *view,
                         SideeyeImage *glance) {
    if (rig->first_glance.pixels)
        return are_equal(glance, &rig->first_glance) ? NULL : "the same picture gave two different outputs";
    rig->first_glance = *glance;
    *glance = (SideeyeImage){0};
    return find_fault(picture, &rig->first_glance, view);
}

/* One picture from file to file. The check of its output, which every picture gets, is not timed. */
static SideeyeStatus time_picture(Rig *rig, double seconds[PHASES]) {
    if (rig->bench->should_stop())
        return error_set(rig->error, SIDEEYE_STOPPED, NO_TIME "stopped");
    SideeyeImage picture;
    SideeyeImage glance = {0};
    double start = clock_seconds();
    SideeyeStatus status = sideeye_image_read(rig->input, &picture, rig->error);
    double read = clock_seconds();
    SideeyeView view = sideeye_default_view(picture.width, picture.height);
    if (!status)
        status = sideeye_image_create(picture.width, picture.height, &glance, rig->error);
    if (!status)
        status = sideeye_foveate(rig->model, &picture, &view, &glance, rig->error);
    double computed = clock_seconds();
    if (!status)
        status = sideeye_image_write(rig->output, &glance, SIDEEYE_JPEG, rig->error);
    double end = clock_seconds();
    seconds[PHASE_READ] = read - start;
    seconds[PHASE_COMPUTE] = computed - read;
    seconds[PHASE_WRITE] = end - computed;
    seconds[PHASE_TOTAL] = end - start;

    const char *fault = status ? NULL : judge(rig, &picture, &view, &glance);
    sideeye_image_free(&picture);
    sideeye_image_free(&glance);
    unlink(rig->output); // a batch writes new files, and replacing one makes some file systems flush
    return fault ? error_set(rig->error, SIDEEYE_ERROR_DEVICE, NO_TIME "%s", fault) : status;
}

static SideeyeStatus time_cold(Rig *rig, BenchResult *result) {
    double start = clock_seconds();
    SideeyeStatus status = sideeye_open(&rig->bench->settings, &rig->context, rig->error);
    if (!status)
        status = sideeye_model_open(rig->context, rig->bench->model, &rig->model, rig->error);
    if (status)
        return status;
    result->device = *sideeye_device(rig->context);
    sideeye_describe_tuning(rig->context, result->tuning);
    double start_up = clock_seconds() - start;
    double seconds[PHASES] = {0};
    status = time_picture(rig, seconds);
    result->cold_seconds = start_up + seconds[PHASE_TOTAL];
    return status;
}

static SideeyeStatus time_warm(Rig *rig, BenchResult *result) {
    int asked = rig->bench->runs;
    Budget budget = asked ? (Budget){asked, asked, 0} : WARM_BUDGET;
    double *samples = calloc(PHASES * (size_t)budget.most, sizeof *samples);
    if (!samples)
        return error_set(rig->error, SIDEEYE_ERROR_MEMORY, NO_TIME "out of memory");
    SideeyeStatus status = SIDEEYE_OK;
    int runs = 0;
    for (double started = clock_seconds(); !status && has_room(budget, runs, started); runs++) {
        double seconds[PHASES] = {0};
        status = time_picture(rig, seconds);
        for (int phase = 0; phase < PHASES; phase++)
            samples[phase * budget.most + runs] = seconds[phase];
    }
    for (int phase = 0; phase < PHASES; phase++)
        result->warm_seconds[phase] = spread_of(samples + phase * budget.most, (size_t)runs);
    result->bench.runs = runs;
    free(samples);
    return status;
}

/* A pass of its own, because waiting for the device after each stage slows the whole. */
static SideeyeStatus time_stages(Rig *rig, BenchResult *result) {
    SideeyeStatus status = SIDEEYE_OK;
    int runs = 0;
    sideeye_time_stages(rig->context, true);
    for (double started = clock_seconds(); !status && has_room(STAGE_BUDGET, runs, started); runs++)
        status = time_picture(rig, (double[PHASES]){0});
    SideeyeStage totals[BENCH_MAX_STAGES];
    result->stage_count = sideeye_stages(rig->context, totals, BENCH_MAX_STAGES);
    for (int i = 0; i < result->stage_count; i++) {
        BenchStage *stage = &result->stages[i];
        snprintf(stage->name, sizeof stage->name, "%s", totals[i].name);
        stage->seconds = totals[i].seconds / runs;
    }
    return status;
}

/* getrusage would count the memory of the program that started this one. */
static long peak_memory_bytes(void) {
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    long kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            kibibytes = strtol(line + strlen(key), NULL, 10);
    fclose(status);
    return kibibytes * 1024;
}

/* The memory comes first, since measuring the peak and checking fgn would add to it. */
static SideeyeStatus measure_resources(const Rig *rig, BenchResult *result) {
    result->peak_memory_bytes = peak_memory_bytes();
    result->peak_buffer_bytes = sideeye_peak_buffer_bytes(rig->context);
    result->work = sideeye_model_work(rig->model);
    return sideeye_measure_peak(rig->context, &result->peak_flops, rig->error);
}

static SideeyeStatus check_fgn(const Rig *rig) {
    SideeyeImage picture = {0};
    SideeyeView view = sideeye_default_view(rig->first_glance.width, rig->first_glance.height);
    SideeyeStatus status = sideeye_model_save(rig->model, rig->weights, rig->error);
    if (!status)
        status = sideeye_image_read(rig->input, &picture, rig->error);
    SideeyeError fault;
    if (!status && sideeye_check_fgn(rig->weights, &picture, &view, &rig->first_glance, &fault))
        status = error_set(rig->error, fault.status, NO_TIME "%s", fault.message);
    sideeye_image_free(&picture);
    return status;
}

static SideeyeStatus measure(Rig *rig, BenchResult *result) {
    SideeyeStatus status = write_input(rig, result);
    if (!status)
        status = time_cold(rig, result);
    if (!status)
        status = time_warm(rig, result);
    if (!status)
        status = time_stages(rig, result);
    if (!status)
        status = measure_resources(rig, result);
    if (!status && strcmp(sideeye_model_name(rig->model), "fgn") == 0)
        status = check_fgn(rig);
    if (!status && rig->bench->weights_copy)
        status = sideeye_model_save(rig->model, rig->bench->weights_copy, rig->error);
    sideeye_image_free(&rig->first_glance);
    sideeye_model_close(&rig->model);
    sideeye_close(&rig->context);
    return status;
}

SideeyeStatus bench_run(const Bench *bench, BenchResult *result, SideeyeError *error) {
    *result = (BenchResult){.bench = *bench};
    const char *root = getenv("TMPDIR");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/sideeye-bench-XXXXXX", root && *root ? root : "/tmp");
    if (!mkdtemp(folder))
        return error_from_errno(error, folder);
    Rig rig = {.bench = bench, .error = error};
    snprintf(rig.input, sizeof rig.input, "%s/picture.jpg", folder);
    snprintf(rig.output, sizeof rig.output, "%s/glance.jpg", folder);
    snprintf(rig.weights, sizeof rig.weights, "%s/fgn.safetensors", folder);
    SideeyeStatus status = measure(&rig, result);
    unlink(rig.weights);
    unlink(rig.input);
    rmdir(folder);
    return status;
}
