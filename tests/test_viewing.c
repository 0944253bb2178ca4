/* Set-ups, true angles and densities. */
#include "api/context.h"
#include "base/numbers.h"
#include "reference/view_checks.h"
#include "support.h"
#include "support_images.h"
#include "viewing/projection.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 481, HEIGHT = 271 };

static const SideeyeSetup CAMERA = {.field_degrees = 100};

static SideeyeView view_of(SideeyeSetup setup, int width, int height) {
    SideeyeView view;
    SideeyeError error;
    ck_assert_msg(!sideeye_setup_view(&setup, width, height, &view, &error), "%s", error.message);
    return view;
}

static SideeyeView camera_at(double x, double y) {
    SideeyeView view = view_of(CAMERA, WIDTH, HEIGHT);
    view.x = x;
    view.y = y;
    return view;
}

/* By the cosine rule, between the two lines of sight of CAMERA. */
static double true_degrees(const SideeyeView *view, double x, double y) {
    double distance = WIDTH / 2.0 / tan(50 * DEGREE);
    double a = hypot(hypot(view->x - WIDTH / 2.0, view->y - HEIGHT / 2.0), distance);
    double b = hypot(hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0), distance);
    double c = hypot(x - view->x, y - view->y);
    return acos(fmin(1, (a * a + b * b - c * c) / (2 * a * b))) / DEGREE;
}

static uint8_t *pixel_at(const SideeyeImage *image, int x, int y) {
    return image->pixels + 3 * (y * image->width + x);
}

static SideeyeImage plain(int width, int height, uint8_t level) {
    SideeyeImage image;
    ck_assert(!sideeye_image_create(width, height, &image, NULL));
    memset(image.pixels, level, byte_count(&image));
    return image;
}

/* Coloured blocks. */
static SideeyeImage clutter(int width, int height, int block_px) {
    SideeyeImage image = plain(width, height, 0);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            Random random = random_stream((uint64_t)(x / block_px), (uint64_t)(y / block_px));
            for (int c = 0; c < 3; c++)
                pixel_at(&image, x, y)[c] = (uint8_t)random_bits(&random);
        }
    return image;
}

static SideeyeContext *context(void) {
    return test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO);
}

static SideeyeModel *open_model(const char *name) {
    SideeyeModel *model = NULL;
    ck_assert(!sideeye_model_open(context(), name, &model, NULL));
    return model;
}

START_TEST(kernels_match_their_twins) {
    assert_checks_pass(projection_checks);
}

START_TEST(the_default_is_the_papers) {
    SideeyeView view = view_of((SideeyeSetup){0}, 512, 300);
    ck_assert(view.x == 256 && view.y == 150 && view.fovea_px == 64 && view.pixels_per_degree == 49);
    ck_assert(!projection_is_needed(&(Picture){.width = SIDEEYE_MAX_SIDE, .height = 300}, &view));
    SideeyeView printed = view_of((SideeyeSetup){.screen_width_cm = 2.6, .distance_cm = 14.2}, 512, 512);
    ck_assert_double_eq_tol(printed.pixels_per_degree, 49, 0.25);
    ck_assert_double_eq_tol(printed.fovea_px, 64, 0.3);
}

START_TEST(a_setup_gives_scale_and_fovea) {
    SideeyeSetup setup = {.preset = SIDEEYE_PRESET_LAPTOP, .fovea = 2, .fovea_unit = SIDEEYE_FOVEA_DEGREES};
    ck_assert_double_eq_tol(view_of(setup, 1440, 900).pixels_per_degree, 41.89, 0.01);
    ck_assert_double_eq_tol(view_of(setup, 1440, 900).fovea_px, 83.78, 0.01);
    setup.distance_cm = 100;
    ck_assert_double_eq_tol(view_of(setup, 1440, 900).pixels_per_degree, 83.78, 0.01);
    ck_assert_double_eq(view_of((SideeyeSetup){.density = 3}, 9, 9).fovea_px, 192);
    ck_assert_double_eq(
        view_of((SideeyeSetup){.density = 3, .pixels_per_degree = 60}, 9, 9).pixels_per_degree, 60);
}

START_TEST(wrong_setups_are_refused) {
    const struct {
        SideeyeSetup setup;
        const char *cause;
    } wrong[] = {{{.screen_width_cm = 30}, "both"},
                 {{.distance_cm = 50}, "both"},
                 {{.preset = 5}, "unknown"},
                 {{.preset = SIDEEYE_PRESET_CAR, .field_degrees = 60}, "only one"},
                 {{.field_degrees = 60, .pixels_per_degree = 30}, "only one"},
                 {{.field_degrees = 180}, "under 160"},
                 {{.pixels_per_degree = -1}, "negative"},
                 {{.pixels_per_degree = 1e9}, "a degree"},
                 {{.fovea = NAN}, "finite"},
                 {{.density = 0.5}, "density"},
                 {{.density = 5}, "density"},
                 {{.fovea_unit = 3}, "unknown"}};
    SideeyeView view;
    SideeyeError error;
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        ck_assert_int_eq(sideeye_setup_view(&wrong[i].setup, 99, 99, &view, &error), SIDEEYE_ERROR_ARGUMENT);
        ck_assert_msg(strstr(error.message, wrong[i].cause), "%s", error.message);
    }
    ck_assert_int_eq(sideeye_setup_view(&CAMERA, 100, 3000, &view, NULL), SIDEEYE_ERROR_LIMIT);
}

START_TEST(eccentricities_and_rings_are_true_angles) {
    SideeyeView view = camera_at(0, HEIGHT / 2.0);
    ck_assert_double_eq_tol(sideeye_view_eccentricity(&view, WIDTH, HEIGHT / 2.0), 100, 1e-9);
    ck_assert_double_eq_tol(sideeye_view_offset_px(&view, -50), -WIDTH / 2.0, 1e-9);
    view = camera_at(400, 30);
    double x = 0;
    double y = 0;
    for (int direction = 0; direction < 360; direction += 15) {
        ck_assert(sideeye_view_point(&view, 40, direction, &x, &y));
        ck_assert_double_eq_tol(true_degrees(&view, x, y), 40, 1e-6);
        ck_assert_double_eq_tol(sideeye_view_eccentricity(&view, x, y), 40, 1e-6);
    }
    ck_assert(!sideeye_view_point(&view, 70, 0, &x, &y));
}

/* From the fixation to the middle of the light in what the model is shown. */
static double shown_degrees(Device *device, const Projection *projection) {
    SideeyeImage shown = plain(projection->shown->width, projection->shown->height, 0);
    picture_download(device, projection->shown, shown.pixels);
    Point sum = {0};
    double light = 0;
    for (int y = 0; y < shown.height; y++)
        for (int x = 0; x < shown.width; x++) {
            int level = *pixel_at(&shown, x, y);
            sum = (Point){sum.x + level * (x + 0.5), sum.y + level * (y + 0.5)};
            light += level;
        }
    sideeye_image_free(&shown);
    const SideeyeView *view = &projection->view;
    return hypot(sum.x / light - view->x, sum.y / light - view->y) / view->pixels_per_degree;
}

START_TEST(a_model_is_shown_true_eccentricities_on_a_wide_field) {
    Device *device = context()->device;
    const Point gazes[] = {{WIDTH / 2.0, HEIGHT / 2.0}, {0, 0}, {400, 200}, {-300, 500}};
    const Point lamps[] = {{12, 12}, {468, 258}, {240, 20}, {330, 140}};
    Projection projection = {0};
    Picture picture = {0};
    for (const Point *lamp = lamps; lamp < lamps + COUNT_OF(lamps); lamp++) {
        SideeyeImage image = plain(WIDTH, HEIGHT, 0);
        for (int row = -3; row < 3; row++)
            memset(pixel_at(&image, (int)lamp->x - 3, (int)lamp->y + row), 255, 3 * 6);
        picture_upload(device, &picture, &image);
        for (int i = 0; i < COUNT_OF(gazes); i++) {
            SideeyeView view = camera_at(gazes[i].x, gazes[i].y);
            projection_begin(device, &projection, &picture, &view);
            ck_assert_double_eq_tol(shown_degrees(device, &projection), true_degrees(&view, lamp->x, lamp->y),
                                    0.1);
        }
        sideeye_image_free(&image);
    }
    assert_device_ok(device);
    projection_release(&projection);
    buffer_release(&picture.pixels);
}

START_TEST(an_unchanged_field_comes_back_in_place) {
    Device *device = context()->device;
    SideeyeImage ramps = plain(255, 151, 0); // a level a pixel
    for (int y = 0; y < ramps.height; y++)
        for (int x = 0; x < ramps.width; x++)
            memcpy(pixel_at(&ramps, x, y), (uint8_t[]){(uint8_t)x, (uint8_t)y, 0}, 3);
    Projection projection = {0};
    Picture picture = {0};
    Picture glance = {0};
    picture_upload(device, &picture, &ramps);
    for (int field = 40; field <= 140; field += 50) {
        SideeyeView view = view_of((SideeyeSetup){.field_degrees = field}, ramps.width, ramps.height);
        view.x = view.y = 20;
        projection_begin(device, &projection, &picture, &view);
        SideeyeImage back = plain(projection.shown->width, projection.shown->height, 0);
        picture_download(device, projection.shown, back.pixels);
        picture_upload(device, &projection.seen, &back);
        sideeye_image_free(&back);
        projection_end(device, &projection, &picture, &glance);
        back = plain(ramps.width, ramps.height, 0);
        picture_download(device, &glance, back.pixels);
        ck_assert_double_lt(mean_difference(&ramps, back), 0.1);
    }
    assert_device_ok(device);
    projection_release(&projection);
    buffer_release(&picture.pixels);
    buffer_release(&glance.pixels);
    sideeye_image_free(&ramps);
}

/* Such a fovea is an ellipse, larger than the same angle at the centre. */
START_TEST(the_fovea_is_exact_out_to_its_true_angle) {
    SideeyeModel *model = open_model("disarray");
    SideeyeImage picture = clutter(WIDTH, HEIGHT, 1);
    for (int density = 1; density <= 3; density++) {
        SideeyeView view = camera_at(430.3, 60);
        view.density = density;
        view.fovea_px = 8 * view.pixels_per_degree;
        SideeyeImage glance = foveate(model, &picture, view);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (memcmp(pixel_at(&picture, x, y), pixel_at(&glance, x, y), 3) != 0 &&
                    true_degrees(&view, x + 0.5, y + 0.5) <= 8)
                    ck_abort_msg("%d,%d has changed at %dx", x, y, density);
        ck_assert_double_gt(mean_difference(&picture, glance), 20);
    }
    sideeye_image_free(&picture);
    sideeye_model_close(&model);
}

START_TEST(flat_stays_flat_at_any_size_field_and_fixation) {
    SideeyeModel *model = open_model("disarray");
    const int sizes[][2] = {{1, 1}, {2, 3}, {301, 1}, {131, 77}};
    const double gazes[] = {0, 50, -SIDEEYE_MAX_COORDINATE};
    for (int i = 0; i < COUNT_OF(sizes) * COUNT_OF(gazes); i++) {
        SideeyeImage picture = plain(sizes[i / 3][0], sizes[i / 3][1], 201);
        SideeyeSetup setup = {.field_degrees = i % 2 ? 140 : 20, .density = 1 + 0.75 * (i % 5)};
        SideeyeView view = view_of(setup, picture.width, picture.height);
        view.x = view.y = gazes[i % 3];
        ck_assert_double_eq(mean_difference(&picture, foveate(model, &picture, view)), 0);
        sideeye_image_free(&picture);
    }
    sideeye_model_close(&model);
}

/* Frees `image`. */
static SideeyeImage shrunk(SideeyeImage image, int density) {
    SideeyeImage twin = plain(image.width / density, image.height / density, 0);
    for (int i = 0; i < (int)byte_count(&twin); i++) {
        int sum = density * density / 2;
        for (int part = 0; part < density * density; part++)
            sum += pixel_at(&image, i / 3 % twin.width * density + part % density,
                            i / 3 / twin.width * density + part / density)[i % 3];
        twin.pixels[i] = (uint8_t)(sum / (density * density));
    }
    sideeye_image_free(&image);
    return twin;
}

/* Enlarging softens the view a little. Another seed shows how far apart two views are. */
START_TEST(a_dense_picture_gives_the_view_of_its_twin) {
    SideeyeModel *model = open_model("fast");
    const SideeyeSetup setups[] = {{0}, {.preset = SIDEEYE_PRESET_LAPTOP}};
    SideeyeImage twin = clutter(400, 120, 6);
    for (int i = 0; i < COUNT_OF(setups); i++) {
        SideeyeSetup setup = setups[i];
        SideeyeView view = view_of(setup, 400, 120);
        SideeyeImage expected = foveate(model, &twin, view);
        view.seed = 1;
        double other_seed = mean_difference(&expected, foveate(model, &twin, view));
        for (int density = 2; density <= 3; density++) {
            SideeyeImage dense = clutter(400 * density, 120 * density, 6 * density);
            setup.density = density;
            SideeyeImage glance = foveate(model, &dense, view_of(setup, dense.width, dense.height));
            ck_assert_double_lt(mean_difference(&expected, shrunk(glance, density)), other_seed / 5);
            sideeye_image_free(&dense);
        }
        sideeye_image_free(&expected);
    }
    sideeye_image_free(&twin);
    sideeye_model_close(&model);
}

START_TEST(a_new_picture_or_density_replaces_the_twin) {
    SideeyeModel *model = open_model("blur");
    SideeyeImage first = clutter(150, 90, 5);
    SideeyeImage second = clutter(150, 90, 7);
    SideeyeView view = {.density = 2};
    SideeyeImage expected = foveate(model, &second, view);
    ck_assert_double_gt(mean_difference(&expected, foveate(model, &first, view)), 10);
    ck_assert_double_eq(mean_difference(&expected, foveate(model, &second, view)), 0);
    ck_assert_double_gt(mean_difference(&expected, foveate(model, &second, (SideeyeView){.density = 3})), 1);
    ck_assert(!sideeye_model_render(model, &view, &first, NULL));
    ck_assert_double_eq(mean_difference(&expected, first), 0);
    sideeye_image_free(&second);
    sideeye_image_free(&expected);
    sideeye_model_close(&model);
}

START_TEST(a_moving_gaze_keeps_one_field_and_does_not_flicker) {
    SideeyeModel *model = open_model("disarray");
    SideeyeImage picture = clutter(WIDTH, HEIGHT, 6);
    SideeyeView view = camera_at(100, 100);
    SideeyeImage still = foveate(model, &picture, view);
    double jitter = mean_difference(&still, foveate(model, &picture, camera_at(102, 100)));
    view.seed = 1;
    ck_assert_double_lt(jitter, mean_difference(&still, foveate(model, &picture, view)) / 4);
    sideeye_model_close(&model);

    model = open_model("blur"); // its own buffers depend on the size alone
    ck_assert(!sideeye_foveate(model, &picture, &view, &still, NULL));
    size_t held = context()->device->buffer_bytes;
    Random random = random_stream(0, 0);
    for (int i = 0; i < 20; i++) {
        float x = random_between(&random, 0, WIDTH);
        view = camera_at(x, random_between(&random, 0, HEIGHT));
        ck_assert(!sideeye_model_render(model, &view, &still, NULL));
    }
    ck_assert_uint_eq(context()->device->buffer_bytes, held);
    sideeye_image_free(&picture);
    sideeye_image_free(&still);
    sideeye_model_close(&model);
}

Suite *test_suite(void) {
    return suite_of(
        "viewing",
        (const TTest *[]){
            kernels_match_their_twins, the_default_is_the_papers, a_setup_gives_scale_and_fovea,
            wrong_setups_are_refused, eccentricities_and_rings_are_true_angles,
            a_model_is_shown_true_eccentricities_on_a_wide_field, an_unchanged_field_comes_back_in_place,
            the_fovea_is_exact_out_to_its_true_angle, flat_stays_flat_at_any_size_field_and_fixation,
            a_dense_picture_gives_the_view_of_its_twin, a_new_picture_or_density_replaces_the_twin,
            a_moving_gaze_keeps_one_field_and_does_not_flicker, NULL});
}
