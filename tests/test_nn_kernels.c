#include "reference/nn.h"
#include "support.h"

START_TEST(kernels_match_their_plain_twins) {
    assert_checks_pass(nn_checks);
}

static void assert_gemm_checks_pass(Device *device) {
    for (const KernelCheck *check = nn_checks; check->name; check++) {
        Random random = random_stream(0, 1);
        double error = check->uses_gemm ? check->run(device, &random) : 0;
        assert_device_ok(device);
        ck_assert_msg(error <= check->tolerance, "%s: error %g", check->name, error);
    }
}

START_TEST(so_do_the_tiles_for_the_other_vector_width) {
    bool is_wide = test_device(SIDEEYE_KERNELS_CPU, SIDEEYE_GEMM_BUILTIN)->native_lanes >= 16;
    Device *device =
        test_device(is_wide ? SIDEEYE_KERNELS_NARROW : SIDEEYE_KERNELS_WIDE, SIDEEYE_GEMM_BUILTIN);
    ck_assert_int_eq(device->native_lanes, is_wide ? 8 : 16);
    assert_gemm_checks_pass(device);
}

START_TEST(so_does_the_gpu_shape_with_the_back_ends_that_a_tuning_names) {
    Device *device = test_device(SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_AUTO);
    device->tuning = (Tuning){.backends = {[CONV_POINTWISE] = SIDEEYE_GEMM_CLBLAST,
                                           [CONV_LARGE] = SIDEEYE_GEMM_CLBLAST,
                                           [CONV_LARGE_THIN] = SIDEEYE_GEMM_BUILTIN}};
    assert_gemm_checks_pass(device);
    ck_assert(device->tuning.clblast_told);
}

Suite *test_suite(void) {
    return suite_of("nn kernels",
                    (const TTest *[]){kernels_match_their_plain_twins,
                                      so_do_the_tiles_for_the_other_vector_width,
                                      so_does_the_gpu_shape_with_the_back_ends_that_a_tuning_names, NULL});
}
