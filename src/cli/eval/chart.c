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
    TITLE_Y = 28,
    LEGEND_Y = 54,
    LEGEND_STEP = 165,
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

/* Takes over `text`, which is printable. */
static void print_escaped(FILE *stream, char *text) {
    print_markup_text(stream, text);
    free(text);
}

static void print_mark(FILE *stream, Subject subject, double x, double y) {
    fprintf(stream, "<path d='M%.1f %.1f%s' fill='%s'/>\n", x, y, MARKS[subject].outline,
            MARKS[subject].colour);
}

static void print_heading(const Evaluation *evaluation, FILE *stream) {
    fprintf(stream, "<text x='%d' y='%d' font-size='17'>Statistic error against ttm: ", LEFT, TITLE_Y);
    print_escaped(stream, subject_label(evaluation, MODEL));
    fputs("</text>\n", stream);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        int x = LEFT + LEGEND_STEP * (int)subject;
        print_mark(stream, subject, x + 6, LEGEND_Y);
        fprintf(stream, "<text x='%d' y='%d' dx='17' dy='4'>", x, LEGEND_Y);
        print_escaped(stream,
                      subject == MODEL ? printable("mean ± deviation") : subject_label(evaluation, subject));
        fputs("</text>\n", stream);
    }
}

static void print_axes(const Chart *chart) {
    for (int percent = 0; percent <= chart->top_percent; percent += chart->tick_percent) {
        double y = y_of(chart, (double)percent / PERCENT);
        fprintf(chart->stream, "<path d='M%d %.1fH%d' stroke='%s'/>\n", LEFT, y, RIGHT,
                percent ? "#ddd" : "#222");
        fprintf(chart->stream, "<text x='%d' y='%.1f' dx='-8' dy='4' text-anchor='end'>%d%%</text>\n", LEFT,
                y, percent);
    }
    fprintf(chart->stream,
            "<text x='%d' y='%d' dy='38' text-anchor='middle'>Pictures from the highest error down: %zu of "
            "%zu</text>\n",
            (LEFT + RIGHT) / 2, BOTTOM, chart->shown, chart->count);
}

static void print_picture(const Chart *chart, size_t index) {
    FILE *stream = chart->stream;
    const Score *score = &chart->scores[index];
    double mean = score->of[MODEL].statistic_mean;
    double deviation = score->of[MODEL].statistic_deviation;
    double room = (RIGHT - LEFT) / (double)chart->shown;
    double x = LEFT + room * ((double)index + 0.5);
    fputs("<g><title>", stream);
    print_escaped(stream, printable(score->path));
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
        fprintf(stream, "<text x='%.1f' y='%d' dy='17' text-anchor='middle'>%zu</text>\n", x, BOTTOM,
                index + 1);
}

static void print_bound(const Chart *chart) {
    int legend_x = LEFT + LEGEND_STEP * SUBJECTS;
    fprintf(chart->stream, "<path d='M%d %.1fH%dM%d %dh24' " SVG_PAPER_LINE "/>\n", LEFT,
            y_of(chart, PAPER_ERROR_BOUND), RIGHT, legend_x, LEGEND_Y);
    fprintf(chart->stream, "<text x='%d' y='%d' dx='30' dy='4'>the paper's %g%%</text>\n", legend_x, LEGEND_Y,
            PERCENT * PAPER_ERROR_BOUND);
}

bool print_chart(const Evaluation *evaluation, FILE *stream) {
    Chart chart = {.stream = stream};
    rank(&chart, evaluation);
    choose_scale(&chart);
    svg_begin(stream, WIDTH, HEIGHT);
    print_heading(evaluation, stream);
    print_axes(&chart);
    for (size_t i = 0; i < chart.shown; i++)
        print_picture(&chart, i);
    print_bound(&chart);
    fputs("</svg>\n", stream);
    free(chart.scores);
    return !ferror(stream);
}
