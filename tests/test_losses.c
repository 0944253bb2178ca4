#include "reference/loss_checks.h"
#include "support.h"
#include "train/dataset.h"

START_TEST(losses_match_their_twins_and_finite_differences) {
    assert_checks_pass(loss_checks);
}

START_TEST(every_picture_is_either_trained_on_or_held_out) {
    enum { MOST = 85, HELD_OUT = 1, TRAINED = 2 };
    Random random = random_stream(1, 0);
    for (int count = 2; count <= MOST; count++) {
        int uses[2 * MOST] = {0};
        for (int i = 0; i < dataset_held_out_count(count); i++)
            uses[dataset_held_out_picture(count, i)] |= HELD_OUT;
        for (int i = 0; i < 20 * count; i++)
            uses[dataset_training_picture(count, &random)] |= TRAINED;
        for (int i = 0; i < 2 * MOST; i++)
            ck_assert_msg(i < count ? uses[i] == HELD_OUT || uses[i] == TRAINED : !uses[i],
                          "picture %d of %d", i, count);
    }
}

Suite *test_suite(void) {
    return suite_of("losses", (const TTest *[]){losses_match_their_twins_and_finite_differences,
                                                every_picture_is_either_trained_on_or_held_out, NULL});
}
