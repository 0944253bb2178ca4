#include "bench/bench.h"
#include "bench/clock.h"
#include "bench/picture.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STAGE_RUNS = 5, NAME_BYTES = 16 };

typedef struct {
    const Bench *bench;
    char input[PATH_MAX + NAME_BYTES], output[PATH_MAX + NAME_BYTES];
    SideeyeContext *context;
    SideeyeModel *model;
    SideeyeError *error;
} Rig;

static SideeyeStatus fail(SideeyeError *error, SideeyeStatus status, const char *lead, const char *cause) {
    error->status = status;
    snprintf(error->message, sizeof error->message, "%.800s: %s", lead, cause);
    return status;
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

/* One picture from file to file. The check of its output, which every picture gets, is not timed. */
static SideeyeStatus time_picture(const Rig *rig, double seconds[PHASES]) {
    if (rig->bench->should_stop())
        return fail(rig->error, SIDEEYE_STOPPED, "no time reported", "stopped");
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

    const char *fault = status ? NULL : find_fault(&picture, &glance, &view);
    sideeye_image_free(&picture);
    sideeye_image_free(&glance);
    unlink(rig->output); // a batch writes new files, and replacing one makes some file systems flush
    return fault ? fail(rig->error, SIDEEYE_ERROR_DEVICE, "no time reported", fault) : status;
}

static SideeyeStatus time_cold(Rig *rig, BenchResult *result) {
    double start = clock_seconds();
    SideeyeStatus status = sideeye_open(&rig->bench->settings, &rig->context, rig->error);
    if (!status)
        status = sideeye_model_open(rig->context, rig->bench->model, &rig->model, rig->error);
    if (status)
        return status;
    result->device = *sideeye_device(rig->context);
    double start_up = clock_seconds() - start;
    double seconds[PHASES] = {0};
    status = time_picture(rig, seconds);
    result->cold_seconds = start_up + seconds[PHASE_TOTAL];
    return status;
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static Spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (Spread){.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                    .p95 = values[(95 * count - 1) / 100]}; // the nearest rank
}

static SideeyeStatus time_warm(const Rig *rig, BenchResult *result) {
    size_t runs = (size_t)rig->bench->runs;
    double *samples = calloc(PHASES * runs, sizeof *samples);
    if (!samples)
        return fail(rig->error, SIDEEYE_ERROR_MEMORY, "no time reported", "out of memory");
    SideeyeStatus status = SIDEEYE_OK;
    for (size_t run = 0; run < runs && !status; run++) {
        double seconds[PHASES] = {0};
        status = time_picture(rig, seconds);
        for (size_t phase = 0; phase < PHASES; phase++)
            samples[phase * runs + run] = seconds[phase];
    }
    for (size_t phase = 0; phase < PHASES; phase++)
        result->warm_seconds[phase] = spread_of(samples + phase * runs, runs);
    free(samples);
    return status;
}

/* A pass of its own, because waiting for the device after each stage slows the whole. */
static SideeyeStatus time_stages(const Rig *rig, BenchResult *result) {
    int runs = rig->bench->runs < MAX_STAGE_RUNS ? rig->bench->runs : MAX_STAGE_RUNS;
    SideeyeStatus status = SIDEEYE_OK;
    sideeye_time_stages(rig->context, true);
    for (int run = 0; run < runs && !status; run++)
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

static SideeyeStatus measure(Rig *rig, BenchResult *result) {
    SideeyeStatus status = write_input(rig, result);
    if (!status)
        status = time_cold(rig, result);
    if (!status)
        status = time_warm(rig, result);
    if (!status)
        status = time_stages(rig, result);
    result->peak_memory_bytes = peak_memory_bytes();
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
        return fail(error, SIDEEYE_ERROR_FILE, folder, strerror(errno));
    Rig rig = {.bench = bench, .error = error};
    snprintf(rig.input, sizeof rig.input, "%s/picture.jpg", folder);
    snprintf(rig.output, sizeof rig.output, "%s/glance.jpg", folder);
    SideeyeStatus status = measure(&rig, result);
    unlink(rig.input);
    rmdir(folder);
    return status;
}
