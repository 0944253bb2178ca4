#include "reference/view_checks.h"
#include "support.h"

START_TEST(picture_kernels_match_their_twins) {
    assert_checks_pass(picture_checks);
}

START_TEST(window_kernels_match_their_twins) {
    assert_checks_pass(window_checks);
}

Suite *test_suite(void) {
    return suite_of("view kernels", (const TTest *[]){picture_kernels_match_their_twins,
                                                      window_kernels_match_their_twins, NULL});
}
