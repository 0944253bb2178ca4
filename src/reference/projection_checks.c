/* Twins of cl/projection. Errors are in levels. The maps are affine, so a mesh holds them exactly. */
#include "reference/picture.h"
#include "reference/view_checks.h"
#include "viewing/warp.h"

#include <stdlib.h>

enum { CHANNELS = 3, MESH_STEP_PX = 2 * RUN_PX };

typedef struct {
    Point origin, across, down;
} Affine;

static Point apply(const void *opaque, Point p) {
    const Affine *map = opaque;
    return (Point){map->origin.x + p.x * map->across.x + p.y * map->down.x,
                   map->origin.y + p.x * map->across.y + p.y * map->down.y};
}

static int random_side(Random *random) {
    return 21 + random_below(random, 40);
}

static Sample colour_at(Field field, Point at) {
    float x = (float)fmin(fmax(at.x, 0.5), field.width - 0.5);
    float y = (float)fmin(fmax(at.y, 0.5), field.height - 0.5);
    Sample colour = field_bicubic(field, x, y);
    for (int c = 0; c < CHANNELS; c++) {
        float least = INFINITY;
        float most = 0;
        for (int corner = 0; corner < 4; corner++) {
            float level = field_at(field, (int)(x - 0.5F) + corner % 2, (int)(y - 0.5F) + corner / 2)[c];
            least = fminf(least, level);
            most = fmaxf(most, level);
        }
        colour.at[c] = fminf(fmaxf(colour.at[c], least), most);
    }
    return colour;
}

/* How much of a pixel's side lies in a cell of the twin. */
static double overlap(int pixel, int cell, double density) {
    return fmax(0, fmin(pixel + 1, (cell + 1) * density) - fmax(pixel, cell * density));
}

static float mean_of_cell(Field field, int x, int y, int channel, double density) {
    double sum = 0;
    double area = 0;
    for (int row = 0; row < field.height; row++)
        for (int column = 0; overlap(row, y, density) > 0 && column < field.width; column++) {
            double weight = overlap(column, x, density) * overlap(row, y, density);
            sum += weight * field_at(field, column, row)[channel];
            area += weight;
        }
    return (float)(sum / area);
}

static double check_shrink(Device *device, Random *random) {
    Picture picture = {0};
    Picture twin = {0};
    int width = random_side(random);
    Field field = random_picture(device, random, width, random_side(random), &picture);
    double density = 1.25 + 0.25 * random_below(random, 12);
    warp_shrink(device, &picture, density, &twin);
    Field expected = field_create(device, twin.width, twin.height, CHANNELS);
    for (int i = 0; expected.values && i < (int)field_count(expected); i++)
        expected.values[i] =
            mean_of_cell(field, i / CHANNELS % twin.width, i / CHANNELS / twin.width, i % CHANNELS, density);
    double worst = worst_level(device, &twin, expected);
    free(field.values);
    free(expected.values);
    buffer_release(&picture.pixels);
    buffer_release(&twin.pixels);
    return worst;
}

static int taps_along(Point side) {
    return (int)fmin(fmax(round(hypot(side.x, side.y)), 1), MAX_TAPS);
}

static void project_pixel(Field picture, const Affine *map, int x, int y, float *pixel) {
    bool inside = false;
    for (int i = 0; i < RUN_PX; i++) {
        Point at = apply(map, (Point){x - x % RUN_PX + i + 0.5, y + 0.5});
        inside |= at.x >= 0 && at.x <= picture.width && at.y >= 0 && at.y <= picture.height;
    }
    int columns = inside ? taps_along(map->across) : 1;
    int rows = inside ? taps_along(map->down) : 1;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            Sample tap =
                colour_at(picture, apply(map, (Point){x + (column + 0.5) / columns, y + (row + 0.5) / rows}));
            for (int c = 0; c < CHANNELS; c++)
                pixel[c] += tap.at[c] / (float)(columns * rows);
        }
}

static double check_project(Device *device, Random *random) {
    Picture picture = {0};
    Picture field = {0};
    Warp warp = {0};
    int width = random_side(random);
    Field source = random_picture(device, random, width, random_side(random), &picture);
    // In 64ths, which floats hold exactly, so that no pixel falls on the other side of a threshold.
    const Affine map = {
        {-9.0 + 1.0 / 64, -6.0 - 1.0 / 64}, {1 + random_below(random, 6), 0.25}, {-0.25, 1.75}};
    picture_resize(device, &field, 27, 35);
    warp_plan(device, &warp, &field, &picture, MESH_STEP_PX, apply, &map);
    warp_project(device, &warp, &picture, &field);
    Field expected = field_create(device, field.width, field.height, CHANNELS);
    for (int y = 0; expected.values && y < field.height; y++)
        for (int x = 0; x < field.width; x++)
            project_pixel(source, &map, x, y, field_at(expected, x, y));
    double worst = worst_level(device, &field, expected);
    free(source.values);
    free(expected.values);
    warp_release(&warp);
    buffer_release(&picture.pixels);
    buffer_release(&field.pixels);
    return worst;
}

/* Over the picture's own pixel. */
static void restore_pixel(Field shown, Field seen, Point at, const SideeyeView *view, float *pixel) {
    double beyond = hypot(at.x - view->x, at.y - view->y) - view->fovea_px;
    Sample before = colour_at(shown, at);
    Sample after = colour_at(seen, at);
    double squares = 0;
    for (int c = 0; c < CHANNELS; c++)
        squares += pow(after.at[c] - before.at[c], 2);
    double detail =
        fmax(0, 1 - sqrt(squares / CHANNELS) / DETAIL_GONE_LEVELS) * fmax(0, 1 - beyond / DETAIL_FADE_PX);
    for (int c = 0; beyond > FOVEA_MARGIN_PX && c < CHANNELS; c++)
        pixel[c] = (float)(after.at[c] + detail * (pixel[c] - before.at[c]));
}

static double check_restore(Device *device, Random *random) {
    enum { PICTURE, SHOWN, SEEN, GLANCE, PICTURES };
    Picture pictures[PICTURES] = {0};
    Warp warp = {0};
    Field expected = random_picture(device, random, 151, random_side(random), &pictures[PICTURE]);
    Field shown = random_picture(device, random, 97, 23, &pictures[SHOWN]);
    Field seen = random_picture(device, random, 97, 23, &pictures[SEEN]);
    const Affine map = {{-1, -2}, {0.625, 0.0625}, {0.125, 0.375}};
    const SideeyeView view = {.x = random_below(random, 10), .y = random_below(random, 10), .fovea_px = 9};
    warp_plan(device, &warp, &pictures[PICTURE], &pictures[SHOWN], MESH_STEP_PX, apply, &map);
    warp_restore(device, &warp, &pictures[PICTURE], &pictures[SHOWN], &pictures[SEEN], &view,
                 &pictures[GLANCE]);
    for (int y = 0; device_ok(device) && y < expected.height; y++)
        for (int x = 0; x < expected.width; x++)
            restore_pixel(shown, seen, apply(&map, (Point){x + 0.5, y + 0.5}), &view,
                          field_at(expected, x, y));
    double worst = worst_level(device, &pictures[GLANCE], expected);
    free(expected.values);
    free(shown.values);
    free(seen.values);
    warp_release(&warp);
    for (int i = 0; i < PICTURES; i++)
        buffer_release(&pictures[i].pixels);
    return worst;
}

/* The device rounds to whole levels. */
const KernelCheck projection_checks[] = {
    {"shrink", check_shrink, 0.55, false},
    {"project", check_project, 0.55, false},
    {"restore", check_restore, 0.55, false},
    {0},
};
