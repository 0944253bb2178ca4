#include "reference/nn.h"
#include "support.h"

START_TEST(kernels_match_their_plain_twins) {
    assert_checks_pass(nn_checks);
}

Suite *test_suite(void) {
    return suite_of("nn kernels", (const TTest *[]){kernels_match_their_plain_twins, NULL});
}
