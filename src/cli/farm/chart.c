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
    GAP = 10,
    ATTRIBUTE_BYTES = 128,
    MAX_LABEL_BYTES = 42, /* a longer one is squeezed */
};

#define IN_COLOUR "fill='currentColor'" /* of the row's verdict */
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

static void print_seconds(FILE *stream, double x, double y, const char *attributes, double seconds,
                          const char *remark) {
    svg_label(stream, x, y, attributes, "%.4g %s%s", seconds < 1 ? 1e3 * seconds : seconds,
              seconds < 1 ? "ms" : "s", remark);
}

static void print_axis(const Chart *chart, size_t count) {
    FILE *stream = chart->stream;
    for (int decade = chart->first_decade; decade <= chart->last_decade; decade++) {
        double x = x_of(chart, pow(10, decade));
        svg_line(stream, x, TOP, x, chart->bottom, SVG_SCALE_LINE);
        print_seconds(stream, x, chart->bottom + SVG_SCALE_DROP, SVG_AROUND, pow(10, decade), "");
    }
    svg_label(stream, (LEFT + RIGHT) / 2.0, chart->bottom + SVG_CAPTION_DROP, SVG_AROUND,
              "The median, with a line to the 95th percentile: %d of %zu rows", chart->rows, count);
    double x = x_of(chart, PAPER_SECONDS);
    svg_line(stream, x, TOP, x, chart->bottom, "id='paper' " SVG_PAPER_LINE);
    svg_label(stream, x, TOP - GAP, SVG_AROUND, "the paper's %g s at %dx%d", PAPER_SECONDS, PAPER_SIDE_PX,
              PAPER_SIDE_PX);
}

static void print_time(const Chart *chart, const Node *node, int y) {
    FILE *stream = chart->stream;
    double x = x_of(chart, node->median);
    double end = x_of(chart, node->p95);
    svg_line(stream, x, y, end, y, "stroke='currentColor' stroke-width='2'");
    fprintf(stream, "<circle cx='%.1f' cy='%d' r='5' " IN_COLOUR "/>\n", x, y);
    print_seconds(stream, end + GAP, y, IN_COLOUR " stroke='white' stroke-width='4' paint-order='stroke'",
                  node->median, node->verdict == VERDICT_SLOW ? ", slow" : "");
}

static void print_node(const Chart *chart, const Node *node, int y) {
    FILE *stream = chart->stream;
    fprintf(stream, "<g color='%s'><title>", COLOURS[node->verdict]);
    print_markup_text(stream, node->result ? node->device : node->remark);
    fputs("</title>\n", stream);
    char attributes[ATTRIBUTE_BYTES] = SVG_UP_TO;
    if (strlen(node_name(node)) + strlen(node->workload) > MAX_LABEL_BYTES)
        snprintf(attributes, sizeof attributes, SVG_UP_TO " textLength='%d' lengthAdjust='spacingAndGlyphs'",
                 LEFT - 2 * GAP);
    if (node->result) {
        svg_label(stream, LEFT - GAP, y, attributes, "%s: %s", node_name(node), node->workload);
        print_time(chart, node, y);
    } else {
        svg_label(stream, LEFT - GAP, y, attributes, "%s", node_name(node));
        svg_label(stream, LEFT + GAP, y, IN_COLOUR, "%s", verdict_name(node->verdict));
    }
    fputs("</g>\n", stream);
}

void farm_print_chart(const Farm *farm, FILE *stream) {
    Chart chart = {.stream = stream, .rows = farm->count < MAX_ROWS ? (int)farm->count : MAX_ROWS};
    chart.bottom = TOP + ROW * chart.rows;
    choose_scale(&chart, farm);
    svg_begin(stream, WIDTH, chart.bottom + FOOT, LEFT, "Time for one picture, JPEG to JPEG");
    print_axis(&chart, farm->count);
    for (int row = 0; row < chart.rows; row++)
        print_node(&chart, &farm->nodes[row], TOP + ROW * row + ROW / 2);
    svg_end(stream);
}
