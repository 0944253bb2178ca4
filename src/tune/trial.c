#include "tune/trial.h"

#include "base/clock.h"
#include "base/error.h"
#include "device/stopwatch.h"
#include "reference/fgn_patches.h"
#include "reference/nn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLOURS = 3,
    LEVELS = 256,
    MIN_RUNS = 2, /* the first also compiles, and packs the filters */
    MAX_RUNS = 20,
    MAX_BUFFER_MB = 1700, /* leaves a 2 GB card room for its driver */
};

static const double RUN_BUDGET_SECONDS = 2;

static size_t image_bytes(const SideeyeImage *image) {
    return (size_t)image->width * (size_t)image->height * COLOURS;
}

/* Without a fovea, the network makes every pixel. */
static SideeyeView view_of(const SideeyeImage *picture) {
    return (SideeyeView){.x = picture->width / 2.0, .y = picture->height / 2.0};
}

SideeyeStatus trials_open(Device *device, const ModelKind *kind, int fgn_width, int width, int height,
                          Trials *trials, SideeyeError *error) {
    *trials = (Trials){.device = device, .kind = kind};
    SideeyeStatus status = sideeye_image_create(width, height, &trials->picture, error);
    if (status)
        return status;
    Random random = random_stream(0, 0);
    for (size_t i = 0; i < image_bytes(&trials->picture); i++)
        trials->picture.pixels[i] = (uint8_t)random_below(&random, LEVELS);
    if (kind == &fgn_model)
        return fgn_create_weights(fgn_width, 0, &trials->weights, error);
    return weights_parse(kind->own_weights->data, kind->own_weights->size, kind->name, &trials->weights,
                         error);
}

void trials_close(Trials *trials) {
    weights_free(&trials->weights);
    sideeye_image_free(&trials->picture);
    sideeye_image_free(&trials->glance);
    sideeye_image_free(&trials->trusted);
}

/* Training follows the tuning too, so the gradients are checked as well. */
static void check_kernels(Device *device) {
    for (const KernelCheck *check = nn_checks; check->name && device_ok(device); check++) {
        Random random = random_stream(0, 0);
        double error = check->uses_gemm ? check->run(device, &random) : 0;
        if (!(error <= check->tolerance))
            device_fail(device, SIDEEYE_ERROR_DEVICE, "the check \"%s\" has an error of %.2g", check->name,
                        error);
    }
}

static ConvClass class_of(const Trials *trials, int layer) {
    if (trials->kind != &fgn_model)
        return CONV_SMALL;
    switch (layer) {
    case FGN_CONV1:
    case FGN_CONV4:
        return CONV_LARGE_THIN;
    case FGN_CONV2:
        return CONV_LARGE;
    case FGN_CONV3:
        return CONV_POINTWISE;
    default:
        return CONV_SMALL;
    }
}

static void keep_fastest(const Trials *trials, double seconds[CONV_CLASS_COUNT]) {
    double sums[CONV_CLASS_COUNT] = {0};
    for (int i = 0; i < trials->weights.graph.layer_count; i++)
        sums[class_of(trials, i)] +=
            stopwatch_total(trials->device, trials->weights.architecture.layers[i].name);
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        seconds[kind] = fmin(seconds[kind], sums[kind]);
}

static void time_model(Trials *trials, double seconds[CONV_CLASS_COUNT]) {
    Device *device = trials->device;
    void *state = device_host_alloc(device, 1, trials->kind->state_bytes);
    if (!state)
        return;
    Picture picture = {0};
    Picture glance = {0};
    SideeyeView view = view_of(&trials->picture);
    trials->kind->open(device, state, &trials->weights, trials->kind->name);
    picture_upload(device, &picture, &trials->picture);
    double spent = 0;
    for (int run = 0; device_ok(device) && (run < MIN_RUNS || (run < MAX_RUNS && spent < RUN_BUDGET_SECONDS));
         run++) {
        double start = clock_seconds();
        device->stopwatch = (Stopwatch){.on = true, .lap_started_s = start};
        trials->kind->render(device, state, &picture, &view, &glance);
        keep_fastest(trials, seconds);
        spent += run ? clock_seconds() - start : 0;
    }
    device->stopwatch.on = false;
    picture_download(device, &glance, trials->glance.pixels);
    buffer_release(&picture.pixels);
    buffer_release(&glance.pixels);
    trials->kind->release(state);
    free(state);
}

static SideeyeStatus check_glance(Trials *trials, SideeyeError *error) {
    const SideeyeImage *glance = &trials->glance;
    if (trials->trusted.pixels) {
        for (size_t i = 0; i < image_bytes(glance); i++)
            if (abs(glance->pixels[i] - trials->trusted.pixels[i]) > 1)
                return error_set(error, SIDEEYE_ERROR_DEVICE,
                                 "its picture differs from the first candidate's");
        return SIDEEYE_OK;
    }
    SideeyeView view = view_of(glance);
    SideeyeStatus status = trials->kind == &fgn_model
                               ? fgn_check_patches(&trials->weights, &trials->picture, &view, glance, error)
                               : SIDEEYE_OK;
    if (!status) {
        trials->trusted = trials->glance;
        trials->glance = (SideeyeImage){0};
    }
    return status;
}

SideeyeStatus trial_run(Trials *trials, SideeyeGemm gemm, const Tuning *tuning,
                        double seconds[CONV_CLASS_COUNT], SideeyeError *error) {
    Device *device = trials->device;
    device->settings.gemm = gemm;
    device->tuning = *tuning;
    device->peak_buffer_bytes = 0;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        seconds[kind] = INFINITY;
    if (!trials->glance.pixels)
        sideeye_image_create(trials->picture.width, trials->picture.height, &trials->glance, &device->error);
    check_kernels(device);
    time_model(trials, seconds);
    size_t megabytes = device->peak_buffer_bytes / 1000000;
    if (megabytes > MAX_BUFFER_MB)
        device_fail(device, SIDEEYE_ERROR_LIMIT, "its buffers take %zu MB, over %d", megabytes,
                    MAX_BUFFER_MB);
    SideeyeStatus status = device_finish(device, error);
    return status ? status : check_glance(trials, error);
}
