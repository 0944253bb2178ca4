#include "support.h"

#include "api/context.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHAPES = SIDEEYE_KERNELS_WIDE + 1, BACK_ENDS = SIDEEYE_GEMM_BUILTIN + 1, SEEDS = 3, LIVE_PATHS = 8 };

static SideeyeContext *contexts[SHAPES][BACK_ENDS];
static char scratch_folder[] = "/tmp/sideeye-test-XXXXXX";

Suite *suite_of(const char *name, const TTest *const *tests) {
    Suite *suite = suite_create(name);
    TCase *all = tcase_create("all");
    for (; *tests; tests++)
        tcase_add_test(all, *tests);
    suite_add_tcase(suite, all);
    return suite;
}

SideeyeContext *test_context(SideeyeKernels kernels, SideeyeGemm gemm) {
    SideeyeSettings settings = sideeye_default_settings();
    settings.kernels = kernels;
    settings.gemm = gemm;
    SideeyeError error;
    if (!contexts[kernels][gemm])
        ck_assert_msg(!sideeye_open(&settings, &contexts[kernels][gemm], &error), "%s", error.message);
    contexts[kernels][gemm]->device->spoils_new_buffers = true;
    return contexts[kernels][gemm];
}

Device *test_device(SideeyeKernels kernels, SideeyeGemm gemm) {
    return test_context(kernels, gemm)->device;
}

Device *usual_device(void) {
    return test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
}

void assert_device_ok(Device *device) {
    SideeyeError error;
    ck_assert_msg(!device_finish(device, &error), "%s", error.message);
}

static void assert_check_passes(const KernelCheck *check, SideeyeKernels kernels, SideeyeGemm gemm) {
    Device *device = test_device(kernels, gemm);
    for (int seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream((uint64_t)seed, 0);
        double error = check->run(device, &random);
        assert_device_ok(device);
        ck_assert_msg(error <= check->tolerance, "%s, %s shape, %s, seed %d: error %g is over %g",
                      check->name, device->gpu_shape ? "GPU" : "CPU",
                      gemm == SIDEEYE_GEMM_CLBLAST ? "CLBlast" : "built-in", seed, error, check->tolerance);
    }
}

void assert_checks_pass(const KernelCheck *checks) {
    for (const KernelCheck *check = checks; check->name; check++) {
        assert_check_passes(check, SIDEEYE_KERNELS_CPU, SIDEEYE_GEMM_BUILTIN);
        assert_check_passes(check, SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_BUILTIN);
        if (check->uses_gemm)
            assert_check_passes(check, SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_CLBLAST);
    }
}

const char *scratch_path(const char *name) {
    static char paths[LIVE_PATHS][512];
    static int next;
    char *path = paths[next++ % LIVE_PATHS];
    snprintf(path, sizeof *paths, "%s/%s", scratch_folder, name);
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int main(void) {
    if (!mkdtemp(scratch_folder)) {
        perror(scratch_folder);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(test_suite());
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    for (int i = 0; i < SHAPES * BACK_ENDS; i++)
        sideeye_close(&contexts[i / BACK_ENDS][i % BACK_ENDS]);
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
