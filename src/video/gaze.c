/* Turns a file's own times and positions into the video's. */
#include "video/gaze.h"

#include "base/error.h"
#include "base/numbers.h"
#include "video/gaze_rows.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    double seconds;
} UNITS[] = {
    [TIME_S] = {"s", 1}, [TIME_MS] = {"ms", 1e-3}, [TIME_US] = {"us", 1e-6}, [TIME_NS] = {"ns", 1e-9}};

/* Trackers sample 10 to 2,000 times a second, so the steps in ms and in us do not overlap. */
static const double MAX_STEP_MS = 100;
static const double MIN_STEP_US = 500;
enum { MAX_STEPS = 1001, FEWEST_TRACKED_SAMPLES = 100 };

static const double MAX_DISORDER_SECONDS =
    0.1;                                /* Pupil Core interleaves its two eyes a little out of order */
static const double TIE_SECONDS = 1e-7; /* so that rounding does not decide which frame gets a sample */
static const double SHAPE_TOLERANCE = 0.01;
static const double MAX_SHARE = 1.5;

static int compare_rows(const void *first, const void *second) {
    const GazeRow *a = first;
    const GazeRow *b = second;
    int order = compare_doubles(&a->time, &b->time);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* The median of the first steps forward, or NaN. */
static double typical_step(const GazeRows *rows) {
    double steps[MAX_STEPS];
    size_t count = 0;
    for (size_t i = 1; i < rows->count && count < MAX_STEPS; i++)
        if (rows->rows[i].time > rows->rows[i - 1].time)
            steps[count++] = rows->rows[i].time - rows->rows[i - 1].time;
    qsort(steps, count, sizeof *steps, compare_doubles);
    return count ? steps[(count - 1) / 2] : NAN;
}

static SideeyeStatus choose_unit(const GazeRows *rows, TimeUnit *unit, SideeyeError *error) {
    if (!*unit)
        *unit = rows->columns.unit;
    if (*unit)
        return SIDEEYE_OK;
    double step = typical_step(rows);
    *unit = rows->columns.tracker->unit;
    if (*unit == TIME_S && rows->count >= FEWEST_TRACKED_SAMPLES && step >= 1)
        return error_set(
            error, SIDEEYE_ERROR_FORMAT,
            "line %ld: from here on samples are %g apart, which is hardly seconds: give --gaze-unit",
            rows->rows[0].line, step);
    if (!*unit && step <= MAX_STEP_MS)
        *unit = TIME_MS;
    if (!*unit && step >= MIN_STEP_US)
        *unit = TIME_US;
    if (!*unit)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "line %ld: the times from here on could be in ms or in us: give --gaze-unit",
                         rows->rows[0].line);
    return SIDEEYE_OK;
}

static SideeyeStatus set_time(GazeRow *row, double first_seconds, TimeUnit unit, SideeyeError *error) {
    row->time = first_seconds + row->time * UNITS[unit].seconds;
    if (fabs(row->time) <= GAZE_MAX_SECONDS)
        return SIDEEYE_OK;
    return error_set(
        error, SIDEEYE_ERROR_LIMIT,
        "line %ld: %.10g s from the first frame is past the limit of a day: check --gaze-start and "
        "--gaze-unit",
        row->line, row->time);
}

/* Makes the rows' times seconds of the video, in order. */
static SideeyeStatus set_times(GazeRows *rows, const GazeSettings *settings, Gaze *gaze,
                               SideeyeError *error) {
    TimeUnit unit = settings->unit;
    if (choose_unit(rows, &unit, error))
        return error->status;
    Number start = rows->columns.tracker->starts_at_first_row ? rows->first_time : (Number){0};
    double first = number_difference(rows->first_time, settings->has_start ? settings->start : start);
    double first_seconds = first * UNITS[unit].seconds - settings->offset_seconds;
    double latest = -INFINITY;
    for (GazeRow *row = rows->rows; row < rows->rows + rows->count; row++) {
        if (set_time(row, first_seconds, unit, error))
            return error->status;
        if (row->time < latest - MAX_DISORDER_SECONDS)
            return error_set(
                error, SIDEEYE_ERROR_FORMAT,
                "line %ld: the time goes back by %g s, as if another trial began: give each a file",
                row->line, latest - row->time);
        latest = fmax(latest, row->time);
    }
    qsort(rows->rows, rows->count, sizeof *rows->rows, compare_rows);
    SideeyeStatus status = set_time(&rows->last, first_seconds, unit, error);
    gaze->end_seconds = rows->last.time;
    gaze->unit = UNITS[unit].name;
    return status;
}

static bool pixels_look_like_shares(const GazeRows *rows) {
    size_t small = 0;
    bool has_fraction = false;
    for (const GazeRow *row = rows->rows; row < rows->rows + rows->count; row++) {
        small += fabs(row->pixels.x) <= MAX_SHARE && fabs(row->pixels.y) <= MAX_SHARE;
        has_fraction |= row->pixels.x != floor(row->pixels.x) || row->pixels.y != floor(row->pixels.y);
    }
    return has_fraction && 10 * small > 9 * rows->count; // a few wild samples do not make them pixels
}

/* The video is taken to fill the screen or camera, unless their shapes show that it cannot have. */
static SideeyeStatus guess_area(const GazeRows *rows, const GazeSettings *settings, GazeArea *area,
                                SideeyeError *error) {
    const Tracker *tracker = rows->columns.tracker;
    GazePoint size = {settings->width, settings->height};
    if (tracker->camera_width)
        size = (GazePoint){tracker->camera_width, tracker->camera_height};
    if (rows->screen.x > 0)
        size = rows->screen;
    *area = (GazeArea){0, 0, size.x, size.y};
    if (fabs(size.x * settings->height / (size.y * settings->width) - 1) > SHAPE_TOLERANCE)
        return error_set(
            error, SIDEEYE_ERROR_FORMAT,
            "line %ld: the positions are on %gx%g px, another shape than the %dx%d of the picture: say "
            "where that was with --gaze-area",
            rows->rows[0].line, size.x, size.y, settings->width, settings->height);
    if (pixels_look_like_shares(rows))
        return error_set(
            error, SIDEEYE_ERROR_FORMAT,
            "line %ld: the positions from here on look like shares, not pixels: if so, give --gaze-area 1x1",
            rows->rows[0].line);
    return SIDEEYE_OK;
}

static void add_sample(Gaze *gaze, const GazeSettings *settings, double seconds, GazePoint point) {
    if (!(fabs(point.x) <= SIDEEYE_MAX_COORDINATE && fabs(point.y) <= SIDEEYE_MAX_COORDINATE)) {
        gaze->lost++;
        return;
    }
    gaze->samples[gaze->count++] = (GazeSample){seconds, point};
    gaze->outside += point.x < 0 || point.y < 0 || point.x > settings->width || point.y > settings->height;
}

static SideeyeStatus set_points(const GazeRows *rows, const GazeSettings *settings, Gaze *gaze,
                                SideeyeError *error) {
    GazeArea area = settings->area;
    bool has_area = area.left != area.right;
    bool uses_shares = rows->has_shares && !(has_area && rows->has_pixels);
    if (!has_area && uses_shares)
        area = (GazeArea){0, 0, 1, 1};
    else if (!has_area && guess_area(rows, settings, &area, error))
        return error->status;
    if (uses_shares && fmax(fabs(area.right - area.left), fabs(area.bottom - area.top)) > MAX_SHARE)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "line %ld: the positions are shares from 0 to 1, so --gaze-area cannot be in pixels",
                         rows->rows[0].line);
    gaze->samples = malloc(rows->count * sizeof *gaze->samples);
    if (!gaze->samples)
        return error_out_of_memory(error);
    GazePoint scale = {settings->width / (area.right - area.left),
                       settings->height / (area.bottom - area.top)};
    for (const GazeRow *row = rows->rows; row < rows->rows + rows->count; row++) {
        GazePoint point = uses_shares ? row->shares : row->pixels;
        add_sample(gaze, settings, row->time,
                   (GazePoint){(point.x - area.left) * scale.x, (point.y - area.top) * scale.y});
    }
    return SIDEEYE_OK;
}

SideeyeStatus gaze_read(FILE *file, const GazeSettings *settings, Gaze *gaze, SideeyeError *error) {
    GazeRows rows;
    SideeyeStatus status = gaze_read_rows(file, &rows, error);
    *gaze = (Gaze){.lost = rows.lost, .tracker = status ? NULL : rows.columns.tracker->name};
    if (!status && rows.count)
        status = set_times(&rows, settings, gaze, error);
    if (!status && rows.count)
        status = set_points(&rows, settings, gaze, error);
    if (!status && !gaze->count)
        status = error_set(error, SIDEEYE_ERROR_FORMAT,
                           "no row has a usable position (%zu are blinks or gaps)", gaze->lost);
    free(rows.rows);
    if (status)
        gaze_free(gaze);
    return status;
}

void gaze_free(Gaze *gaze) {
    free(gaze->samples);
    *gaze = (Gaze){0};
}

GazePoint gaze_at(const Gaze *gaze, double seconds) {
    size_t first = 0;
    size_t end = gaze->count;
    while (end - first > 1) {
        size_t middle = first + (end - first) / 2;
        if (gaze->samples[middle].seconds <= seconds + TIE_SECONDS)
            first = middle;
        else
            end = middle;
    }
    return gaze->samples[first].point;
}
