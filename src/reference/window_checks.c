#include "models/refiner.h"
#include "reference/acuity.h"
#include "reference/disarray.h"
#include "reference/refiner.h"
#include "reference/view_checks.h"
#include "vision/acuity.h"
#include "vision/rings.h"

#include <math.h>
#include <stdlib.h>

/* A window after one pass through an untrained refiner. Each twin starts from the device's own inputs. */
typedef struct {
    Ring ring;
    Buffer buffer;
    Refiner refiner;
    Field window, shuffled, limits;
    ReferenceTexture texture, shuffled_texture;
} Scene;

/* A blank strip, a straight edge, a line and speckle of growing contrast, so that every rule of the disarray
 * acts. */
static Field draw_clutter(Device *device, Random *random, const Ring *ring) {
    Field window = field_create(device, ring->width, ring->height, 4);
    for (int y = 0; window.values && y < window.height; y++)
        for (int x = 0; x < window.width; x++) {
            // With none at all, the root of a variance would magnify its rounding.
            float speckle = 0.004F + (y >= 40 && y < 50 ? 0 : 0.25F * reference_ramp((float)x, 40, 90));
            for (int channel = RED; channel <= BLUE; channel++)
                field_at(window, x, y)[channel] =
                    (x + y / 4 < 30 || y == 45 ? 0.9F : 0.4F) + speckle * random_between(random, -1, 1);
        }
    return window;
}

/* Marks of many shapes on faint speckle, some of them lone. */
static Field draw_marks(Device *device, Random *random, const Ring *ring) {
    enum { MARKS = 6, LONGEST_PX = 24 };
    Field window = field_create(device, ring->width, ring->height, 4);
    for (size_t i = 0; i < field_count(window); i++)
        window.values[i] = i % 4 > BLUE ? 0 : random_between(random, 0.4F, 0.41F);
    for (int mark = 0; window.values && mark < MARKS; mark++) {
        int left = random_below(random, window.width);
        int top = random_below(random, window.height);
        int width = 1 + random_below(random, LONGEST_PX);
        for (int i = width * (1 + random_below(random, LONGEST_PX)); i-- > 0;)
            field_at(window, left + i % width, top + i / width)[GREEN] += mark % 3 || i % 5 ? 0.5F : 0;
    }
    return window;
}

typedef Field Draw(Device *device, Random *random, const Ring *ring);

static Field read_window(Device *device, const Scene *scene, const Buffer *buffer) {
    return field_read(device, buffer, scene->ring.width, scene->ring.height, 4);
}

static Field read_blocks(Device *device, const Scene *scene, const Buffer *buffer, int channels) {
    return field_read(device, buffer, scene->ring.width / REFINER_BLOCK_PX,
                      scene->ring.height / REFINER_BLOCK_PX, channels);
}

static Field read_guide(Device *device, const Scene *scene) {
    Field cells = scene->texture.levels[0];
    return field_read(device, &scene->refiner.disarray.guide, cells.width, cells.height, GUIDE_CHANNELS);
}

static void scene_open(Device *device, Random *random, Draw *draw, Scene *scene) {
    Ring *ring = &scene->ring;
    *scene = (Scene){.ring = {.left = 32, .top = 16, .fovea = 24}};
    ring->octave = random_below(random, 3);
    ring->width = ring->real_width = 136 + RING_SIZE_STEP_PX * random_below(random, 4);
    ring->height = ring->real_height = 72 + RING_SIZE_STEP_PX * random_below(random, 4);
    ring->picture_width = ring->left + ring->width;
    ring->picture_height = 2 * ring->height;
    ring->pixels_per_degree = random_between(random, 20, 200);
    ring->gaze_x = random_between(random, -250, 20);
    ring->gaze_y = random_between(random, 0, 70);
    ring->seed = (unsigned)random_bits(random);
    ring->uniform = random_below(random, 3) ? 0 : random_between(random, 60, 200);
    scene->window = draw(device, random, ring);
    buffer_write(device, &scene->buffer, scene->window.values, ring_window_bytes(ring));
    Weights weights = {0};
    if (device_ok(device) && !refiner_create_weights(random_bits(random), &weights, &device->error))
        refiner_open(device, &scene->refiner, &weights, "seeded weights");
    weights_free(&weights);
    if (!device_ok(device))
        return;
    refiner_forward(device, &scene->refiner, ring, &scene->buffer, NETWORK_TRAINING);
    scene->shuffled = read_window(device, scene, &scene->refiner.disarray.shuffled);
    scene->limits = read_blocks(device, scene, &scene->refiner.limits, LIMIT_CHANNELS);
    scene->texture = reference_texture(device, scene->window);
    scene->shuffled_texture = reference_texture(device, scene->shuffled);
}

static double with_scene(Device *device, Random *random, Draw *draw, double (*check)(Device *, Scene *)) {
    Scene scene;
    scene_open(device, random, draw, &scene);
    double error = device_ok(device) ? check(device, &scene) : INFINITY;
    buffer_release(&scene.buffer);
    refiner_close(&scene.refiner);
    free(scene.window.values);
    free(scene.shuffled.values);
    free(scene.limits.values);
    reference_texture_free(&scene.texture);
    reference_texture_free(&scene.shuffled_texture);
    return error;
}

static double compare_and_free(Field actual, Field expected) {
    double error = field_error(actual, expected);
    free(actual.values);
    free(expected.values);
    return error;
}

/* For results that hang on thresholds, where rounding may tip a few choices. */
static double share_unequal_and_free(Field actual, Field expected) {
    bool have_both = actual.values && expected.values;
    double share = have_both ? 0 : INFINITY;
    for (size_t i = 0; have_both && i < field_count(expected); i++)
        share += !(fabsf(actual.values[i] - expected.values[i]) < 1e-3F) / (double)field_count(expected);
    free(actual.values);
    free(expected.values);
    return share;
}

static double texture_error(Device *device, Scene *scene) {
    const TextureMap *map = &scene->refiner.disarray.texture;
    const int last = TEXTURE_LEVELS - 1;
    Field all = field_read(device, &map->cells,
                           map->layout.start[last] + map->layout.columns[last] * map->layout.rows[last], 1,
                           TEXTURE_CHANNELS);
    double worst = all.values ? 0 : INFINITY;
    for (int level = 0; all.values && level < TEXTURE_LEVELS; level++) {
        Field actual = {.values = field_at(all, map->layout.start[level], 0)};
        worst = fmax(worst, field_error(actual, scene->texture.levels[level]));
    }
    free(all.values);
    return worst;
}

static double guide_error(Device *device, Scene *scene) {
    return compare_and_free(read_guide(device, scene),
                            reference_guide(device, &scene->texture, &scene->ring));
}

static double cells_error(Device *device, Scene *scene) {
    Field guide = read_guide(device, scene);
    Field expected =
        reference_mix_cells(device, scene->window, scene->texture.levels[0], guide, &scene->ring);
    free(guide.values);
    return share_unequal_and_free(read_window(device, scene, &scene->refiner.disarray.mixed), expected);
}

static double paint_error(Device *device, Scene *scene) {
    Field guide = read_guide(device, scene);
    Field mixed = read_window(device, scene, &scene->refiner.disarray.mixed);
    Field expected = reference_paint(device, mixed, &scene->texture, guide, &scene->ring);
    free(guide.values);
    free(mixed.values);
    return share_unequal_and_free(read_window(device, scene, &scene->refiner.disarray.painted), expected);
}

static double warp_error(Device *device, Scene *scene) {
    Field painted = read_window(device, scene, &scene->refiner.disarray.painted);
    Field expected = reference_warp(device, painted, &scene->ring);
    free(painted.values);
    return share_unequal_and_free(read_window(device, scene, &scene->refiner.disarray.shuffled), expected);
}

static double blocks_error(Device *device, Scene *scene) {
    Field blocks = field_create(device, scene->limits.width, scene->limits.height, REFINER_BLOCK_CHANNELS);
    Field limits = field_create(device, scene->limits.width, scene->limits.height, LIMIT_CHANNELS);
    if (device_ok(device))
        reference_blocks(scene->shuffled, &scene->shuffled_texture, &scene->ring, blocks, limits);
    return fmax(compare_and_free(read_blocks(device, scene, network_input(scene->refiner.network, 0),
                                             REFINER_BLOCK_CHANNELS),
                                 blocks),
                compare_and_free(read_blocks(device, scene, &scene->refiner.limits, LIMIT_CHANNELS), limits));
}

static double summary_error(Device *device, Scene *scene) {
    int columns = scene->ring.width / REFINER_SUMMARY_PX;
    int parts = SUMMARY_PARTS * columns * (scene->ring.height / REFINER_SUMMARY_PX);
    ReferenceTexture wanted = reference_texture(device, scene->texture.levels[0]);
    ReferenceTexture got = reference_texture(device, scene->shuffled_texture.levels[0]);
    Sample *expected = device_host_alloc(device, (size_t)parts, sizeof *expected);
    for (int i = 0; device_ok(device) && i < parts; i++) {
        SummaryPart part = (SummaryPart)(i % SUMMARY_PARTS);
        expected[i] = reference_summary(part == SUMMARY_BROAD ? &wanted : &scene->texture,
                                        part == SUMMARY_BROAD ? &got : &scene->shuffled_texture, &scene->ring,
                                        i / SUMMARY_PARTS % columns, i / SUMMARY_PARTS / columns, part);
    }
    double error = buffer_error(device, network_input(scene->refiner.network, 1), (float *)expected,
                                (size_t)parts * TEXTURE_CHANNELS);
    free(expected);
    reference_texture_free(&wanted);
    reference_texture_free(&got);
    return error;
}

static double apply_error(Device *device, Scene *scene) {
    Field changes =
        read_blocks(device, scene, network_output(scene->refiner.network), REFINER_BLOCK_CHANNELS);
    Field expected = field_create(device, scene->ring.width, scene->ring.height, 4);
    if (device_ok(device))
        reference_apply(scene->shuffled, changes, scene->limits, expected);
    free(changes.values);
    return compare_and_free(read_window(device, scene, &scene->refiner.refined), expected);
}

static double acuity_error(Device *device, Scene *scene) {
    // Some channels go to the ends of their range, where blurred colour no longer fits.
    for (size_t i = 0; i < field_count(scene->window); i++)
        scene->window.values[i] = reference_ramp(scene->window.values[i], 0.35F, 0.55F);
    buffer_write(device, &scene->buffer, scene->window.values, ring_window_bytes(&scene->ring));
    acuity_blur(device, &scene->ring, &scene->buffer, &scene->refiner.refined);
    Field actual = read_window(device, scene, &scene->buffer);
    for (size_t i = BLUE + 1; actual.values && i < field_count(actual); i += 4)
        actual.values[i] = 0;
    return compare_and_free(actual, reference_acuity(device, scene->window, &scene->ring));
}

static double weighted_result(const Scene *scene, Field changes, Field refined) {
    reference_apply(scene->shuffled, changes, scene->limits, refined);
    double sum = 0;
    for (size_t i = 0; i < field_count(refined); i++)
        sum += (double)refined.values[i] * scene->window.values[i];
    return sum;
}

/* By finite differences, with the window standing in for the loss's gradient. The limits are opened, since
 * the gradient is let through them on purpose. */
static double apply_gradient_error(Device *device, Scene *scene) {
    enum { PROBES = 24 };
    const float step = 0.01F;
    const float weight = 0.5F;
    Field changes =
        read_blocks(device, scene, network_output(scene->refiner.network), REFINER_BLOCK_CHANNELS);
    Field refined = field_create(device, scene->ring.width, scene->ring.height, 4);
    for (size_t i = 0; i < field_count(scene->limits); i++)
        if (i % LIMIT_CHANNELS != LIMIT_GAIN)
            scene->limits.values[i] = i % LIMIT_CHANNELS < LIMIT_HIGH ? -INFINITY : INFINITY;
    buffer_write(device, &scene->refiner.limits, scene->limits.values,
                 field_count(scene->limits) * sizeof(float));
    refiner_backward(device, &scene->refiner, &scene->ring, &scene->buffer, weight);
    Field gradient = read_blocks(device, scene, &scene->refiner.change_gradient, REFINER_BLOCK_CHANNELS);
    float actual[PROBES] = {NAN};
    float expected[PROBES] = {0};
    for (int i = 0; device_ok(device) && i < PROBES; i++) {
        float *change = field_at(changes, changes.width - 1 - i, i) + i % REFINER_BLOCK_CHANNELS;
        double before = weighted_result(scene, changes, refined);
        *change += step;
        expected[i] = weight * (float)(weighted_result(scene, changes, refined) - before) / step;
        actual[i] = gradient.values[change - changes.values];
    }
    free(changes.values);
    free(refined.values);
    free(gradient.values);
    return relative_error(actual, expected, PROBES);
}

#define DEFINE_CHECK(name)                                                                                   \
    static double check_##name(Device *device, Random *random) {                                             \
        return with_scene(device, random, draw_clutter, name##_error);                                       \
    }
DEFINE_CHECK(texture)
DEFINE_CHECK(guide)
DEFINE_CHECK(cells)
DEFINE_CHECK(paint)
DEFINE_CHECK(warp)
DEFINE_CHECK(blocks)
DEFINE_CHECK(summary)
DEFINE_CHECK(apply)
DEFINE_CHECK(acuity)
DEFINE_CHECK(apply_gradient)

static double check_marks(Device *device, Random *random) {
    return with_scene(device, random, draw_marks, guide_error);
}

const KernelCheck window_checks[] = {
    {"texture map", check_texture, 1e-4, false},    {"disarray guide", check_guide, 2e-3, false},
    {"disarray marks", check_marks, 2e-3, false},   {"disarray cells", check_cells, 0.01, false},
    {"disarray patches", check_paint, 0.02, false}, {"disarray warp", check_warp, 1e-3, false},
    {"refiner blocks", check_blocks, 2e-3, false},  {"refiner summary", check_summary, 5e-3, false},
    {"refiner output", check_apply, 1e-5, false},   {"refiner gradient", check_apply_gradient, 2e-3, false},
    {"acuity", check_acuity, 1e-3, false},          {0},
};
