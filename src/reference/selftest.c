#include "api/context.h"
#include "base/error.h"
#include "base/numbers.h"
#include "reference/fgn.h"
#include "reference/fgn_patches.h"
#include "reference/fourier.h"
#include "reference/loss_checks.h"
#include "reference/nn.h"
#include "reference/statistics.h"
#include "reference/ttm_checks.h"
#include "reference/view_checks.h"

#include <math.h>

static const KernelCheck *const TABLES[] = {picture_checks,   window_checks,     nn_checks,   fgn_checks,
                                            fft_checks,       statistics_checks, loss_checks, palette_checks,
                                            synthesis_checks, projection_checks};

typedef struct {
    Device *device;
    void (*report)(void *user, const SideeyeCheck *check);
    void *user;
    int count, failed;
} Selftest;

static void run_check(Selftest *test, const KernelCheck *check, SideeyeGemm gemm) {
    Device *device = test->device;
    SideeyeGemm chosen = device->settings.gemm;
    device->settings.gemm = check->uses_gemm ? gemm : SIDEEYE_GEMM_BUILTIN;
    device->spoils_new_buffers = true;
    Random random = random_stream(0, 0);
    SideeyeCheck result = {check->name, gemm, check->run(device, &random), check->tolerance, false, NULL};
    device->settings.gemm = chosen;
    device->spoils_new_buffers = false;
    SideeyeError error;
    if (device_finish(device, &error)) {
        result.error = INFINITY;
        result.failure = error.message;
    }
    result.passed = result.error <= result.tolerance;
    test->count++;
    test->failed += !result.passed;
    if (test->report)
        test->report(test->user, &result);
}

SideeyeStatus sideeye_selftest(SideeyeContext *context, void (*report)(void *user, const SideeyeCheck *check),
                               void *user, SideeyeError *error) {
    Selftest test = {.device = context->device, .report = report, .user = user};
    SideeyeGemm chosen = test.device->settings.gemm;
    for (int i = 0; i < COUNT_OF(TABLES); i++)
        for (const KernelCheck *check = TABLES[i]; check->name; check++) {
            if (!check->uses_gemm)
                run_check(&test, check, SIDEEYE_GEMM_AUTO);
            if (check->uses_gemm && chosen != SIDEEYE_GEMM_CLBLAST)
                run_check(&test, check, SIDEEYE_GEMM_BUILTIN);
            if (check->uses_gemm && chosen != SIDEEYE_GEMM_BUILTIN)
                run_check(&test, check, SIDEEYE_GEMM_CLBLAST);
        }
    if (test.failed)
        return error_set(error, SIDEEYE_ERROR_DEVICE, "%d of %d checks failed on %s", test.failed, test.count,
                         test.device->info.name);
    return SIDEEYE_OK;
}

SideeyeStatus sideeye_check_fgn(const char *weights_path, const SideeyeImage *picture,
                                const SideeyeView *view, const SideeyeImage *glance, SideeyeError *error) {
    if (!picture->pixels || !glance->pixels || picture->width < 1 || picture->height < 1 ||
        glance->width != picture->width || glance->height != picture->height)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the picture and its glance must be of one size");
    Weights weights;
    SideeyeStatus status = weights_read(weights_path, &weights, error);
    if (!status)
        status = fgn_check_weights(&weights, weights_path, error);
    if (!status)
        status = fgn_check_patches(&weights, picture, view, glance, error);
    weights_free(&weights);
    return status;
}
