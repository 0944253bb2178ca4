/* The region figures on pictures whose answers are known. No model is involved. */
#include "support.h"

#include "base/random.h"
#include "sideeye.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 241, HEIGHT = 163, BYTES = 3 * WIDTH * HEIGHT };
enum {
    WHITE = 0xffffff,
    BLUE = 0x1c5fb8,
    PALE_BLUE = 0x8dafdb,
    RED = 0xc85050,
    GREEN = 0x408860,
    GREY = 0x787878
};

static const SideeyeRegion BUTTON = {70, 60, 96, 32};
static const SideeyeView FAR = {.x = -200, .y = 76};
static uint8_t picture_pixels[BYTES], glance_pixels[BYTES];
static const SideeyeImage picture = {WIDTH, HEIGHT, picture_pixels}, glance = {WIDTH, HEIGHT, glance_pixels};

static void fill(const SideeyeImage *image, SideeyeRegion box, int colour) {
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int c = 0; c < 3; c++)
                image->pixels[3 * (y * WIDTH + x) + c] = (uint8_t)(colour >> (16 - 8 * c));
}

static void draw(const SideeyeImage *image, int ground, SideeyeRegion box, int colour) {
    fill(image, (SideeyeRegion){0, 0, WIDTH, HEIGHT}, ground);
    fill(image, box, colour);
}

static SideeyeSurvival measure(SideeyeRegion region) {
    SideeyeSurvival survival;
    SideeyeError error;
    if (sideeye_measure_region(&picture, &glance, &FAR, region, &survival, &error))
        ck_abort_msg("%s", error.message);
    return survival;
}

START_TEST(a_copy_keeps_everything_wherever_the_region_lies) {
    const SideeyeRegion regions[] = {
        BUTTON, {0, 0, 9, 7}, {WIDTH - 1, HEIGHT - 1, 1, 1}, {0, 5, WIDTH, 3}, {1, 1, WIDTH - 2, HEIGHT - 2}};
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++) {
        draw(&picture, WHITE, regions[i], BLUE);
        draw(&glance, WHITE, regions[i], BLUE);
        ck_assert_double_eq_tol(measure(regions[i]).shape, 1, 1e-4);
        ck_assert_double_eq_tol(measure(regions[i]).colour, 1, 1e-4);
    }
}
END_TEST

START_TEST(contrast_is_the_cie_distance) {
    draw(&picture, WHITE, BUTTON, 0);
    ck_assert_double_eq_tol(measure(BUTTON).contrast, 100, 0.1);
    draw(&picture, 0, BUTTON, 0xff0000); // sRGB's red is (53.2, 80.1, 67.2)
    ck_assert_double_eq_tol(measure(BUTTON).contrast, 117.3, 0.2);
}
END_TEST

START_TEST(a_small_shift_costs_little_and_a_large_one_much) {
    draw(&picture, WHITE, BUTTON, BLUE);
    draw(&glance, WHITE, (SideeyeRegion){81, 51, 96, 32}, BLUE);
    ck_assert_double_gt(measure(BUTTON).shape, 0.99);
    ck_assert_double_gt(measure(BUTTON).colour, 0.9);
    draw(&glance, WHITE, (SideeyeRegion){70, 125, 96, 32}, BLUE);
    ck_assert_double_lt(measure(BUTTON).shape, 0.3);
    ck_assert_double_lt(measure(BUTTON).colour, 0.1);
}
END_TEST

START_TEST(a_tilted_outline_keeps_its_shape) {
    draw(&picture, WHITE, BUTTON, BLUE);
    fill(&picture, (SideeyeRegion){71, 61, 94, 30}, WHITE);
    memset(glance_pixels, 255, BYTES);
    for (int y = 10; y < HEIGHT - 10; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(glance_pixels + 3 * ((y + x / 40) * WIDTH + x), picture_pixels + 3 * (y * WIDTH + x), 3);
    ck_assert_double_gt(measure(BUTTON).shape, 0.9);
}
END_TEST

START_TEST(a_jumble_loses_shape_and_keeps_colour) {
    draw(&picture, WHITE, BUTTON, WHITE);
    draw(&glance, WHITE, BUTTON, WHITE);
    Random random = random_stream(1, 0);
    for (int i = 0; i < 80; i++)
        fill(i % 2 ? &picture : &glance,
             (SideeyeRegion){70 + random_below(&random, 92), 60 + random_below(&random, 28), 4, 4}, BLUE);
    ck_assert_double_lt(measure(BUTTON).shape, SIDEEYE_KEPT_SHAPE - 0.15);
    ck_assert_double_gt(measure(BUTTON).colour, 0.5);
}
END_TEST

START_TEST(fading_loses_colour_first) {
    draw(&picture, WHITE, BUTTON, BLUE);
    draw(&glance, WHITE, BUTTON, PALE_BLUE);
    ck_assert_double_gt(measure(BUTTON).shape, 0.85);
    ck_assert_double_eq_tol(measure(BUTTON).colour, 0.48, 0.05);
    draw(&glance, WHITE, BUTTON, WHITE);
    ck_assert_double_lt(measure(BUTTON).shape + measure(BUTTON).colour, 1e-3);
}
END_TEST

START_TEST(hue_alone_counts) {
    draw(&picture, GREY, BUTTON, RED);
    draw(&glance, GREY, BUTTON, RED);
    ck_assert_double_gt(measure(BUTTON).shape, 0.99);
    draw(&glance, GREY, BUTTON, GREEN);
    ck_assert_double_eq(measure(BUTTON).colour, 0);
}
END_TEST

START_TEST(a_blank_region_has_nothing_to_lose) {
    draw(&picture, BLUE, BUTTON, BLUE);
    draw(&glance, BLUE, BUTTON, WHITE);
    ck_assert_double_nan(measure(BUTTON).shape);
    ck_assert_double_nan(measure(BUTTON).colour);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    const SideeyeRegion regions[] = {{-1, 0, 5, 5}, {0, 0, 0, 5}, {200, 0, 42, 5}, {1, 1, 5, INT32_MAX}};
    SideeyeSurvival survival;
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++)
        ck_assert_int_eq(sideeye_measure_region(&picture, &glance, &FAR, regions[i], &survival, NULL),
                         SIDEEYE_ERROR_ARGUMENT);
    const SideeyeImage smaller = {WIDTH, HEIGHT - 1, glance_pixels};
    ck_assert_int_eq(sideeye_measure_region(&picture, &smaller, &FAR, BUTTON, &survival, NULL),
                     SIDEEYE_ERROR_ARGUMENT);
    const SideeyeSurveyPlan plans[] = {{&picture, FAR, &BUTTON, 1, 0, {0, 0}},
                                       {&picture, FAR, &BUTTON, 1, 33, {0, 0}},
                                       {&picture, FAR, &BUTTON, 17, 3, {0, 0}},
                                       {&picture, FAR, &BUTTON, 1, 3, {2, 0}},
                                       {&picture, FAR, regions, 1, 3, {0, 0}}};
    SideeyeSurvey *survey = NULL;
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++)
        ck_assert_int_eq(sideeye_survey_open(&plans[i], &survey, NULL), SIDEEYE_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_winner_must_beat_every_seed_of_every_other) {
    const SideeyeSpread spreads[] = {{0.5, 0.4, 0.6}, {0.8, 0.7, 0.9}, {0.65, 0.55, 0.75}};
    ck_assert_int_eq(sideeye_clear_best(spreads, 2), 1);
    ck_assert_int_eq(sideeye_clear_best(spreads, 3), SIDEEYE_TOO_CLOSE);
    ck_assert_int_eq(sideeye_clear_best(spreads, 1), SIDEEYE_TOO_CLOSE);
    ck_assert_int_eq(sideeye_clear_best((SideeyeSpread[]){{1, 1, 1}, {0.99, 0.99, 0.99}}, 2),
                     SIDEEYE_TOO_CLOSE);
    ck_assert_int_eq(sideeye_clear_best((SideeyeSpread[]){{1, 1, 1}, {NAN, NAN, NAN}}, 2), SIDEEYE_TOO_CLOSE);
}
END_TEST

/* The stand-in for a model erases the button in seed 8 of the plan's view, and from the map's left column. */
START_TEST(a_survey_gathers_seeds_and_then_its_map) {
    draw(&picture, WHITE, BUTTON, BLUE);
    SideeyeSurveyPlan plan = {&picture, FAR, &BUTTON, 1, 4, {3, 2}};
    plan.view.seed = 7;
    SideeyeSurvey *survey = NULL;
    ck_assert_int_eq(sideeye_survey_open(&plan, &survey, NULL), SIDEEYE_OK);
    ck_assert_int_eq(sideeye_survey_next(survey, NULL), 10);
    ck_assert_double_nan(sideeye_survey_findings(survey, 0).shape.mean);
    SideeyeView view;
    while (sideeye_survey_next(survey, &view)) {
        ck_assert_ptr_null(sideeye_survey_findings(survey, 0).map);
        bool is_erased = view.x == FAR.x ? view.seed == 8 : view.x < WIDTH / 3.0;
        draw(&glance, WHITE, BUTTON, is_erased ? WHITE : BLUE);
        ck_assert_int_eq(sideeye_survey_add(survey, &glance, NULL), SIDEEYE_OK);
    }
    ck_assert_double_eq_tol(view.y, 0.75 * HEIGHT, 1e-9);
    SideeyeFindings findings = sideeye_survey_findings(survey, 0);
    ck_assert_double_eq_tol(findings.shape.mean, 0.75, 1e-3);
    ck_assert_double_eq_tol(findings.colour.high - findings.colour.low, 1, 1e-3);
    ck_assert_double_eq_tol(findings.kept_share, 4.0 / 6, 1e-9);
    ck_assert(findings.map[3] < 0.01 && findings.map[4] > 0.99);
    ck_assert_int_eq(sideeye_survey_add(survey, &glance, NULL), SIDEEYE_ERROR_ARGUMENT);
    sideeye_survey_close(&survey);
}
END_TEST

Suite *test_suite(void) {
    return suite_of(
        "regions",
        (const TTest *[]){a_copy_keeps_everything_wherever_the_region_lies, contrast_is_the_cie_distance,
                          a_small_shift_costs_little_and_a_large_one_much, a_tilted_outline_keeps_its_shape,
                          a_jumble_loses_shape_and_keeps_colour, fading_loses_colour_first, hue_alone_counts,
                          a_blank_region_has_nothing_to_lose, bad_arguments_are_refused,
                          a_winner_must_beat_every_seed_of_every_other,
                          a_survey_gathers_seeds_and_then_its_map, NULL});
}
