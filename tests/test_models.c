/* What every model promises, through the public API alone. */
#include "base/numbers.h"
#include "support.h"
#include "support_images.h"

#include <math.h>
#include <stdlib.h>

static const char *const MODELS[] = {"fast", "disarray", "blur"};

static SideeyeModel *open_model(const char *name, SideeyeKernels kernels, SideeyeGemm gemm) {
    SideeyeModel *model = NULL;
    SideeyeError error;
    ck_assert_msg(!sideeye_model_open(test_context(kernels, gemm), name, &model, &error), "%s",
                  error.message);
    return model;
}

static SideeyeModel *open_default(const char *name) {
    return open_model(name, SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
}

/* Coloured blocks of 3x3 pixels. */
static SideeyeImage clutter(int width, int height) {
    SideeyeImage image;
    ck_assert(!sideeye_image_create(width, height, &image, NULL));
    for (size_t i = 0; i < byte_count(&image); i++) {
        size_t x = i / 3 % (size_t)width;
        size_t y = i / 3 / (size_t)width;
        Random random = random_stream(x / 3, y / 3);
        image.pixels[i] = (uint8_t)(32 + random_below(&random, 160) + 16 * (int)(i % 3));
    }
    return image;
}

static double distance_of(size_t byte, const SideeyeImage *image, SideeyeView view) {
    size_t row = byte / 3 / (size_t)image->width;
    return hypot((double)(byte / 3 % (size_t)image->width) + 0.5 - view.x, (double)row + 0.5 - view.y);
}

/* Any scale from a pixel to a page. */
static int random_length(Random *random, float longest) {
    return (int)powf(longest, random_between(random, 0, 1));
}

static SideeyeView random_view(Random *random, const SideeyeImage *picture) {
    float away = random_below(random, 4) ? 0 : (float)random_length(random, 9e5F);
    return (SideeyeView){.x = random_between(random, -away, (float)picture->width + away),
                         .y = random_between(random, -away, (float)picture->height + away),
                         .fovea_px = random_length(random, 700) - 1,
                         .seed = random_bits(random)};
}

START_TEST(the_fovea_is_kept_at_any_size_and_fixation) {
    Random random = random_stream(2, 0);
    for (int m = 0; m < COUNT_OF(MODELS); m++) {
        SideeyeModel *model = open_default(MODELS[m]);
        for (int trial = 0; trial < 40; trial++) {
            SideeyeImage picture = clutter(random_length(&random, 2500), random_length(&random, 700));
            SideeyeView view = random_view(&random, &picture);
            SideeyeImage glance = foveate(model, &picture, view);
            int changed = 0;
            for (size_t i = 0; i < byte_count(&picture); i++)
                changed +=
                    glance.pixels[i] != picture.pixels[i] && distance_of(i, &picture, view) <= view.fovea_px;
            ck_assert_msg(!changed, "%s, trial %d: %d values of the fovea changed", MODELS[m], trial,
                          changed);
            sideeye_image_free(&picture);
            sideeye_image_free(&glance);
        }
        sideeye_model_close(&model);
    }
}

/* So no ring, border or far distance leaves a mark of its own. */
START_TEST(a_flat_picture_stays_flat) {
    Random random = random_stream(3, 0);
    for (int m = 0; m < COUNT_OF(MODELS); m++) {
        SideeyeModel *model = open_default(MODELS[m]);
        for (int trial = 0; trial < 25; trial++) {
            SideeyeImage picture = clutter(random_length(&random, 400), random_length(&random, 12000));
            uint64_t colour = random_bits(&random);
            for (size_t i = 0; i < byte_count(&picture); i++)
                picture.pixels[i] = (uint8_t)(colour >> 8 * (i % 3));
            double change =
                mean_difference(&picture, foveate(model, &picture, random_view(&random, &picture)));
            ck_assert_msg(change == 0, "%s, trial %d: changed by %g levels", MODELS[m], trial, change);
            sideeye_image_free(&picture);
        }
        sideeye_model_close(&model);
    }
}

START_TEST(a_glance_depends_on_its_seed_and_not_on_earlier_pictures) {
    SideeyeModel *model = open_default("fast");
    SideeyeImage picture = clutter(301, 217);
    SideeyeImage other = clutter(900, 333);
    SideeyeView view = sideeye_default_view(picture.width, picture.height);
    SideeyeImage first = foveate(model, &picture, view);
    ck_assert(!sideeye_foveate(model, &other, &view, &other, NULL));
    ck_assert_double_eq(mean_difference(&first, foveate(model, &picture, view)), 0);
    view.seed++;
    ck_assert_double_gt(mean_difference(&first, foveate(model, &picture, view)), 10);
    sideeye_image_free(&picture);
    sideeye_image_free(&other);
    sideeye_image_free(&first);
    sideeye_model_close(&model);
}

static bool counts_down(void *stages_left) {
    return (*(int *)stages_left)-- > 0;
}

START_TEST(a_view_can_be_stopped_after_any_stage_and_spoils_no_later_one) {
    static const char *const NAMES[] = {"fast", "blur", SOURCE_ROOT "/weights/fgn-blur.safetensors"};
    SideeyeImage picture = clutter(96, 40);
    SideeyeView view;
    ck_assert(!sideeye_setup_view(&(SideeyeSetup){.field_degrees = 60, .fovea_unit = SIDEEYE_FOVEA_PIXELS},
                                  picture.width, picture.height, &view, NULL));
    for (int m = 0; m < COUNT_OF(NAMES); m++) {
        SideeyeModel *model = open_default(NAMES[m]);
        SideeyeImage expected = foveate(model, &picture, view);
        SideeyeStatus status = SIDEEYE_STOPPED;
        int stages = 0;
        for (; status == SIDEEYE_STOPPED; stages++) {
            sideeye_model_close(&model); // so that it is stopped while it prepares its weights too
            model = open_default(NAMES[m]);
            SideeyeImage glance = clutter(picture.width, picture.height);
            ck_assert(!sideeye_model_set_picture(model, &picture, NULL));
            status = sideeye_model_render_while(model, &view, counts_down, &(int){stages}, &glance, NULL);
            ck_assert_double_eq(mean_difference(status ? &picture : &expected, glance), 0);
            ck_assert(!sideeye_image_create(picture.width, picture.height, &glance, NULL));
            ck_assert(!sideeye_model_render(model, &view, &glance, NULL));
            ck_assert_double_eq(mean_difference(&expected, glance), 0);
        }
        ck_assert_int_eq(status, SIDEEYE_OK);
        ck_assert_int_gt(stages, 1);
        sideeye_image_free(&expected);
        sideeye_model_close(&model);
    }
    sideeye_image_free(&picture);
}

START_TEST(a_small_move_of_the_gaze_changes_little) {
    SideeyeModel *model = open_default("fast");
    SideeyeImage picture = clutter(640, 480);
    SideeyeView view = sideeye_default_view(picture.width, picture.height);
    SideeyeImage first = foveate(model, &picture, view);
    view.x += 2;
    double moved = mean_difference(&first, foveate(model, &picture, view));
    view.seed++;
    ck_assert_double_lt(moved, mean_difference(&first, foveate(model, &picture, view)) / 4);
    sideeye_image_free(&picture);
    sideeye_image_free(&first);
    sideeye_model_close(&model);
}

/* Neither brightness nor the amount of fine detail may step where one ring meets the next. */
START_TEST(rings_meet_without_a_step) {
    enum { BAND_PX = 24, BANDS = 76, FIRST_BAND = 10, SEEDS = 6 };
    SideeyeModel *model = open_default("fast");
    SideeyeImage picture = clutter(1900, 640);
    SideeyeView view = {.x = 0, .y = 320, .fovea_px = 64};
    double light[BANDS] = {0};
    double detail[BANDS] = {0};
    double count[BANDS] = {0};
    // Far out a band is thinner than a patch, so one seed says little.
    for (; view.seed < SEEDS; view.seed++) {
        SideeyeImage glance = foveate(model, &picture, view);
        for (size_t i = 3; i < byte_count(&glance); i++) {
            int band = min_int((int)(distance_of(i, &glance, view) / BAND_PX), BANDS - 1);
            light[band] += glance.pixels[i];
            detail[band] += abs(glance.pixels[i] - glance.pixels[i - 3]);
            count[band]++;
        }
        sideeye_image_free(&glance);
    }
    for (int band = FIRST_BAND; band < BANDS - 1; band++) {
        double ratio = detail[band] / count[band] / (detail[band - 1] / count[band - 1]);
        ck_assert_double_eq_tol(light[band] / count[band], 127.5, 6);
        ck_assert_msg(ratio > 0.75 && ratio < 1.25, "detail changes %.2f times at %d px", ratio,
                      band * BAND_PX);
    }
    sideeye_image_free(&picture);
    sideeye_model_close(&model);
}

START_TEST(every_back_end_and_shape_gives_the_same_glance) {
    SideeyeImage picture = clutter(203, 117);
    SideeyeView view = {.x = 10, .y = 20, .fovea_px = 32};
    SideeyeModel *models[] = {open_model("fast", SIDEEYE_KERNELS_CPU, SIDEEYE_GEMM_BUILTIN),
                              open_model("fast", SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_BUILTIN),
                              open_model("fast", SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_CLBLAST)};
    SideeyeImage first = foveate(models[0], &picture, view);
    for (int i = 0; i < COUNT_OF(models); i++) {
        ck_assert_double_lt(mean_difference(&first, foveate(models[i], &picture, view)), 0.01);
        sideeye_model_close(&models[i]);
    }
    sideeye_image_free(&picture);
    sideeye_image_free(&first);
}

START_TEST(wrong_requests_are_refused) {
    SideeyeModel *model = open_default("blur");
    SideeyeImage picture = clutter(8, 8);
    SideeyeImage smaller = clutter(8, 7);
    SideeyeImage vast = {SIDEEYE_MAX_SIDE + 1, 1, picture.pixels};
    const SideeyeView wrong[] = {
        {.x = NAN}, {.y = -2 * SIDEEYE_MAX_COORDINATE}, {.fovea_px = -1}, {.fovea_px = INFINITY}};
    for (int i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_int_eq(sideeye_foveate(model, &picture, &wrong[i], &picture, NULL), SIDEEYE_ERROR_ARGUMENT);
    SideeyeView view = sideeye_default_view(8, 8);
    ck_assert_int_eq(sideeye_foveate(model, &picture, &view, &smaller, NULL), SIDEEYE_ERROR_ARGUMENT);
    ck_assert_int_eq(sideeye_foveate(model, &vast, &view, &vast, NULL), SIDEEYE_ERROR_LIMIT);
    sideeye_image_free(&picture);
    sideeye_image_free(&smaller);
    sideeye_model_close(&model);
}

Suite *test_suite(void) {
    return suite_of("models",
                    (const TTest *[]){the_fovea_is_kept_at_any_size_and_fixation, a_flat_picture_stays_flat,
                                      a_glance_depends_on_its_seed_and_not_on_earlier_pictures,
                                      a_view_can_be_stopped_after_any_stage_and_spoils_no_later_one,
                                      a_small_move_of_the_gaze_changes_little, rings_meet_without_a_step,
                                      every_back_end_and_shape_gives_the_same_glance,
                                      wrong_requests_are_refused, NULL});
}
