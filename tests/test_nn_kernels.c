#include "reference/nn.h"
#include "support.h"

START_TEST(kernels_match_their_plain_twins) {
    assert_checks_pass(nn_checks);
}

/* The CPU shape has one set of tiles for 16 lanes and one for fewer; any device can run either. */
START_TEST(so_do_the_tiles_for_the_other_vector_width) {
    SideeyeSettings settings = sideeye_default_settings();
    settings.kernels = SIDEEYE_KERNELS_CPU;
    Device *device = NULL;
    ck_assert(!device_open(&settings, &device, NULL));
    device->native_lanes = device->native_lanes >= 16 ? 8 : 16;
    for (const KernelCheck *check = nn_checks; check->name; check++) {
        Random random = random_stream(0, 1);
        double error = check->uses_gemm ? check->run(device, &random) : 0;
        assert_device_ok(device);
        ck_assert_msg(error <= check->tolerance, "%s: error %g", check->name, error);
    }
    device_close(&device);
}

Suite *test_suite(void) {
    return suite_of("nn kernels", (const TTest *[]){kernels_match_their_plain_twins,
                                                    so_do_the_tiles_for_the_other_vector_width, NULL});
}
