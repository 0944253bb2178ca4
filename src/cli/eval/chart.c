/* The paper's figure 7 as SVG: a bar for each picture, from the highest error down. */
#include "cli/eval/evaluation.h"
#include "cli/show/svg.h"
#include "tool/memory.h"
#include "tool/printable.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_BARS = 100, /* as in the paper */
    WIDTH = 900,
    HEIGHT = 460,
    LEFT = 60,
    RIGHT = WIDTH - 20,
    TOP = 80,
    BOTTOM = HEIGHT - 50,
    LEGEND_Y = 54,
    LEGEND_STEP = 165,
    LEGEND_LINE = 24,
    GAP = 8,
    MAX_TICKS = 8,
    MAX_RANK_LABELS = 20,
};
static const double BAR_SHARE = 0.7;        /* of the room that a picture has */
static const double MARK_STEP_SHARE = 0.15; /* side by side, so that equal controls do not hide each other */

/* Each control has its own shape too, for readers who cannot tell the colours apart. */
static const struct {
    const char *colour, *outline;
} MARKS[SUBJECTS] = {
    [MODEL] = {"#9ec5e8", "m-6-6h12v12h-12z"},
    [SECOND_SEED] = {"#007a5a", "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z"},
    [BLUR] = {"#c77700", "m0-4l4 7h-8z"},
    [UNCHANGED] = {"#7b3f98", "m0-4l4 4l-4 4l-4-4z"},
};

typedef struct {
    FILE *stream;
    Score *scores; /* those with an error, the highest first */
    size_t count, shown;
    int tick_percent, top_percent;
} Chart;

static int compare_errors(const void *a, const void *b) {
    double first = ((const Score *)a)->of[MODEL].statistic_mean;
    double second = ((const Score *)b)->of[MODEL].statistic_mean;
    return (first < second) - (first > second);
}

static void rank(Chart *chart, const Evaluation *evaluation) {
    chart->scores = allocate_zeroed(evaluation->count, sizeof *chart->scores);
    for (size_t i = 0; i < evaluation->count; i++)
        if (isfinite(evaluation->scores[i].of[MODEL].statistic_mean))
            chart->scores[chart->count++] = evaluation->scores[i];
    qsort(chart->scores, chart->count, sizeof *chart->scores, compare_errors);
    chart->shown = chart->count < MAX_BARS ? chart->count : MAX_BARS;
}

static void choose_scale(Chart *chart) {
    double highest = PAPER_ERROR_BOUND;
    for (size_t i = 0; i < chart->shown; i++) {
        const SideeyeComparison *of = chart->scores[i].of;
        highest = fmax(highest, of[MODEL].statistic_mean + of[MODEL].statistic_deviation);
        for (Subject subject = 0; subject < SUBJECTS; subject++)
            highest = fmax(highest, of[subject].statistic_mean);
    }
    static const int round_numbers[] = {1, 2, 5};
    chart->tick_percent = 1;
    for (int i = 1; chart->tick_percent * MAX_TICKS <= PERCENT * highest; i++)
        chart->tick_percent = round_numbers[i % 3] * (int)lround(pow(10, floor(i / 3.0)));
    chart->top_percent = ((int)(PERCENT * highest) / chart->tick_percent + 1) * chart->tick_percent;
}

static double y_of(const Chart *chart, double error) {
    return BOTTOM - (BOTTOM - TOP) * PERCENT * fmax(0, error) / chart->top_percent;
}

static void print_mark(FILE *stream, Subject subject, double x, double y) {
    fprintf(stream, "<path d='M%.1f %.1f%s' fill='%s'/>\n", x, y, MARKS[subject].outline,
            MARKS[subject].colour);
}

static void begin(const Evaluation *evaluation, FILE *stream) {
    char *model = subject_label(evaluation, MODEL);
    char *title = text_format("Statistic error against ttm: %s", model);
    svg_begin(stream, WIDTH, HEIGHT, LEFT, title);
    free(title);
    free(model);
}

static void print_legend(const Evaluation *evaluation, FILE *stream) {
    int x = LEFT;
    for (Subject subject = 0; subject < SUBJECTS; subject++, x += LEGEND_STEP) {
        char *label = subject_label(evaluation, subject);
        print_mark(stream, subject, x + GAP, LEGEND_Y);
        svg_label(stream, x + LEGEND_LINE, LEGEND_Y, SVG_FROM, "%s",
                  subject == MODEL ? "mean ± deviation" : label);
        free(label);
    }
    svg_line(stream, x, LEGEND_Y, x + LEGEND_LINE, LEGEND_Y, SVG_PAPER_LINE);
    svg_label(stream, x + LEGEND_LINE + GAP, LEGEND_Y, SVG_FROM, "the paper's %g%%",
              PERCENT * PAPER_ERROR_BOUND);
}

static void print_level(const Chart *chart, double error, const char *attributes) {
    svg_line(chart->stream, LEFT, y_of(chart, error), RIGHT, y_of(chart, error), attributes);
}

static void print_axes(const Chart *chart) {
    for (int percent = 0; percent <= chart->top_percent; percent += chart->tick_percent) {
        double error = (double)percent / PERCENT;
        print_level(chart, error, percent ? SVG_SCALE_LINE : "stroke='#222'");
        svg_label(chart->stream, LEFT - GAP, y_of(chart, error), SVG_UP_TO, "%d%%", percent);
    }
    svg_label(chart->stream, (LEFT + RIGHT) / 2.0, BOTTOM + SVG_CAPTION_DROP, SVG_AROUND,
              "Pictures from the highest error down: %zu of %zu", chart->shown, chart->count);
}

static void print_picture(const Chart *chart, size_t index) {
    FILE *stream = chart->stream;
    const Score *score = &chart->scores[index];
    double mean = score->of[MODEL].statistic_mean;
    double deviation = score->of[MODEL].statistic_deviation;
    double room = (RIGHT - LEFT) / (double)chart->shown;
    double x = LEFT + room * ((double)index + 0.5);
    fputs("<g><title>", stream);
    char *path = printable(score->path);
    print_markup_text(stream, path);
    free(path);
    fprintf(stream, ": %.1f%% ± %.1f%%</title>\n", PERCENT * mean, PERCENT * deviation);
    fprintf(stream, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n",
            x - BAR_SHARE * room / 2, y_of(chart, mean), BAR_SHARE * room, BOTTOM - y_of(chart, mean),
            MARKS[MODEL].colour);
    fprintf(stream, "<path d='M%.1f %.1fh-2h4h-2V%.1fh-2h4' fill='none' stroke='#245'/>\n", x,
            y_of(chart, mean - deviation), y_of(chart, mean + deviation));
    for (Subject control = BLUR; control < SUBJECTS; control++)
        if (!isnan(score->of[control].statistic_mean))
            print_mark(stream, control, x + MARK_STEP_SHARE * room * ((int)control - UNCHANGED),
                       y_of(chart, score->of[control].statistic_mean));
    fputs("</g>\n", stream);
    if (chart->shown <= MAX_RANK_LABELS || (index + 1) % 10 == 0)
        svg_label(stream, x, BOTTOM + SVG_SCALE_DROP, SVG_AROUND, "%zu", index + 1);
}

bool print_chart(const Evaluation *evaluation, FILE *stream) {
    Chart chart = {.stream = stream};
    rank(&chart, evaluation);
    choose_scale(&chart);
    begin(evaluation, stream);
    print_legend(evaluation, stream);
    print_axes(&chart);
    for (size_t i = 0; i < chart.shown; i++)
        print_picture(&chart, i);
    print_level(&chart, PAPER_ERROR_BOUND, SVG_PAPER_LINE);
    svg_end(stream);
    free(chart.scores);
    return !ferror(stream);
}
