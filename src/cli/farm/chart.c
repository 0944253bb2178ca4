/* A row for each node against the paper's 0.7 s. The axis is logarithmic, since models differ a thousandfold.
 */
#include "bench/bench.h"
#include "cli/farm/farm.h"
#include "cli/show/svg.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ROWS = 100,
    WIDTH = 1000,
    LEFT = 320,
    RIGHT = WIDTH - 110,
    TOP = 60,
    ROW = 22,
    FOOT = 60,
    TITLE_Y = 24,
    GAP = 10,
    MAX_LABEL_BYTES = 42, /* a longer one is squeezed */
};

static const char *const COLOURS[VERDICTS] = {"#b01818", "#b01818", "#a86400", "#1f6aa5"};

typedef struct {
    FILE *stream;
    int rows, bottom;
    int first_decade, last_decade; /* of seconds */
} Chart;

static void choose_scale(Chart *chart, const Farm *farm) {
    double lowest = PAPER_SECONDS;
    double highest = PAPER_SECONDS;
    for (const Node *node = farm->nodes; node < farm->nodes + chart->rows; node++)
        if (node->result) {
            lowest = fmin(lowest, node->median);
            highest = fmax(highest, node->p95);
        }
    chart->first_decade = (int)floor(log10(lowest));
    chart->last_decade = (int)ceil(log10(highest));
}

static double x_of(const Chart *chart, double seconds) {
    return LEFT + (RIGHT - LEFT) * (log10(seconds) - chart->first_decade) /
                      (chart->last_decade - chart->first_decade);
}

static void print_seconds(FILE *stream, double seconds) {
    if (seconds < 1)
        fprintf(stream, "%.4g ms", 1e3 * seconds);
    else
        fprintf(stream, "%.4g s", seconds);
}

static void print_axis(const Chart *chart, size_t count) {
    FILE *stream = chart->stream;
    for (int decade = chart->first_decade; decade <= chart->last_decade; decade++) {
        double x = x_of(chart, pow(10, decade));
        fprintf(stream, "<path d='M%.1f %dV%d' stroke='#ccc'/>\n", x, TOP, chart->bottom);
        fprintf(stream, "<text x='%.1f' y='%d' dy='17' text-anchor='middle'>", x, chart->bottom);
        print_seconds(stream, pow(10, decade));
        fputs("</text>\n", stream);
    }
    fprintf(
        stream,
        "<text x='%d' y='%d' dy='42' text-anchor='middle'>The median, with a line to the 95th percentile: "
        "%d of %zu rows</text>\n",
        (LEFT + RIGHT) / 2, chart->bottom, chart->rows, count);
    double x = x_of(chart, PAPER_SECONDS);
    fprintf(stream, "<path id='paper' d='M%.1f %dV%d' " SVG_PAPER_LINE "/>\n", x, TOP - GAP / 2,
            chart->bottom);
    fprintf(stream, "<text x='%.1f' y='%d' text-anchor='middle'>the paper's %g s at %dx%d</text>\n", x,
            TOP - GAP, PAPER_SECONDS, PAPER_SIDE_PX, PAPER_SIDE_PX);
}

static void print_time(const Chart *chart, const Node *node, int y) {
    FILE *stream = chart->stream;
    const char *colour = COLOURS[node->verdict];
    double x = x_of(chart, node->median);
    double end = x_of(chart, node->p95);
    fprintf(stream, "<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='2'/>\n", x, y, end, colour);
    fprintf(stream, "<circle cx='%.1f' cy='%d' r='5' fill='%s'/>\n", x, y, colour);
    fprintf(stream,
            "<text x='%.1f' y='%d' dy='4' fill='%s' stroke='white' stroke-width='4' paint-order='stroke'>",
            end + GAP, y, colour);
    print_seconds(stream, node->median);
    fprintf(stream, "%s</text>\n", node->verdict == VERDICT_SLOW ? ", slow" : "");
}

static void print_node(const Chart *chart, const Node *node, int y) {
    FILE *stream = chart->stream;
    fputs("<g><title>", stream);
    print_markup_text(stream, node->result ? node->device : node->remark);
    fprintf(stream, "</title>\n<text x='%d' y='%d' dy='4' text-anchor='end'", LEFT - GAP, y);
    if (strlen(node_name(node)) + strlen(node->workload) > MAX_LABEL_BYTES)
        fprintf(stream, " textLength='%d' lengthAdjust='spacingAndGlyphs'", LEFT - 2 * GAP);
    fputc('>', stream);
    print_markup_text(stream, node_name(node));
    fputs(node->result ? ": " : "", stream);
    print_markup_text(stream, node->result ? node->workload : "");
    fputs("</text>\n", stream);
    if (node->result)
        print_time(chart, node, y);
    else
        fprintf(stream, "<text x='%d' y='%d' dy='4' fill='%s'>%s</text>\n", LEFT + GAP, y,
                COLOURS[node->verdict], verdict_name(node->verdict));
    fputs("</g>\n", stream);
}

void farm_print_chart(const Farm *farm, FILE *stream) {
    Chart chart = {.stream = stream, .rows = farm->count < MAX_ROWS ? (int)farm->count : MAX_ROWS};
    chart.bottom = TOP + ROW * chart.rows;
    choose_scale(&chart, farm);
    svg_begin(stream, WIDTH, chart.bottom + FOOT);
    fprintf(stream, "<text x='%d' y='%d' font-size='17'>Time for one picture, JPEG to JPEG</text>\n", LEFT,
            TITLE_Y);
    print_axis(&chart, farm->count);
    for (int row = 0; row < chart.rows; row++)
        print_node(&chart, &farm->nodes[row], TOP + ROW * row + ROW / 2);
    fputs("</svg>\n", stream);
}
