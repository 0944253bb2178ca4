/* The report as a table, as JSON, and as a page. */
#include "bench/bench.h"
#include "cli/farm/farm.h"
#include "cli/show/svg.h"
#include "tool/memory.h"

#include <stdlib.h>
#include <string.h>

enum { VERDICT, NODE, DEVICE, WORKLOAD, MEDIAN, P95, RATIO, FILE_NAME, REMARK, COLUMNS };
enum { MAX_PADDED_BYTES = 60, MILLISECONDS = 1000 };

static const char *const HEADINGS[COLUMNS] = {"Verdict", "Node",           "Device", "Workload", "Median ms",
                                              "p95 ms",  "0.7 s / median", "File",   "Remark"};

static bool is_numeric(int column) {
    return column >= MEDIAN && column <= RATIO;
}

static char *node_cell(const Node *node, int column) {
    const char *texts[COLUMNS] = {[VERDICT] = verdict_name(node->verdict),
                                  [NODE] = node->host,
                                  [DEVICE] = node->device,
                                  [WORKLOAD] = node->workload,
                                  [FILE_NAME] = node->file,
                                  [REMARK] = node->remark};
    if (!is_numeric(column))
        return text_format("%s", texts[column]);
    if (!node->result || (column == RATIO && !node->has_paper_size))
        return text_format("%s", "");
    if (column == RATIO)
        return text_format("%.2f", PAPER_SECONDS / node->median);
    return text_format("%.2f", MILLISECONDS * (column == MEDIAN ? node->median : node->p95));
}

static bool has_mixed_builds(const Farm *farm) {
    const char *build = NULL;
    for (const Node *node = farm->nodes; node < farm->nodes + farm->count; node++) {
        if (node->result && build && strcmp(build, node->build) != 0)
            return true;
        build = node->result ? node->build : build;
    }
    return false;
}

static void print_summary(const Farm *farm, FILE *stream) {
    fprintf(stream, "%zu ok, %zu slow, %zu failed, %zu missing.%s", farm_count(farm, VERDICT_OK),
            farm_count(farm, VERDICT_SLOW), farm_count(farm, VERDICT_FAILED),
            farm_count(farm, VERDICT_MISSING),
            has_mixed_builds(farm) ? " The results come from different builds." : "");
}

/* Row 0 is the headings. The caller frees the text. */
static char *cell_at(const Farm *farm, size_t row, int column) {
    return row ? node_cell(&farm->nodes[row - 1], column) : text_format("%s", HEADINGS[column]);
}

static int width_of(const Farm *farm, int column) {
    size_t width = 0;
    for (size_t row = 0; row <= farm->count; row++) {
        char *cell = cell_at(farm, row, column);
        size_t length = strnlen(cell, MAX_PADDED_BYTES);
        width = length > width ? length : width;
        free(cell);
    }
    return (int)width;
}

void farm_print_table(const Farm *farm, FILE *stream) {
    int widths[COLUMNS] = {0}; // a negative one pads on the right
    for (int column = 0; column < REMARK; column++)
        widths[column] = (is_numeric(column) ? 1 : -1) * width_of(farm, column);
    for (size_t row = 0; row <= farm->count; row++)
        for (int column = 0; column < COLUMNS; column++) {
            char *cell = cell_at(farm, row, column);
            fprintf(stream, "%*s%s", widths[column], cell, column == REMARK ? "\n" : "  ");
            free(cell);
        }
    fputc('\n', stream);
    print_summary(farm, stream);
    fputc('\n', stream);
}

bool farm_print_json(const Farm *farm, FILE *stream) {
    json_t *nodes = json_array();
    int failed = 0;
    for (const Node *node = farm->nodes; node < farm->nodes + farm->count; node++)
        failed |= json_array_append_new(
            nodes, json_pack("{ss ss ss ss sO?}", "verdict", verdict_name(node->verdict), "host", node->host,
                             "file", node->file, "remark", node->remark, "result", node->result));
    json_t *root = json_pack("{si sf so}", "format_version", BENCH_JSON_VERSION, "paper_seconds",
                             PAPER_SECONDS, "nodes", nodes);
    bool is_whole = root && !failed;
    if (is_whole) {
        json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(BENCH_JSON_DIGITS));
        fputc('\n', stream);
    }
    json_decref(root);
    return is_whole;
}

static void print_row(const Farm *farm, size_t row, FILE *stream) {
    const char *tag = row ? "td" : "th";
    fprintf(stream, "<tr class='%s'>", row ? verdict_name(farm->nodes[row - 1].verdict) : "headings");
    for (int column = 0; column < COLUMNS; column++) {
        char *cell = cell_at(farm, row, column);
        fprintf(stream, "<%s%s>", tag, is_numeric(column) ? " class='number'" : "");
        print_markup_text(stream, cell);
        fprintf(stream, "</%s>", tag);
        free(cell);
    }
    fputs("</tr>\n", stream);
}

void farm_print_page(const Farm *farm, FILE *stream) {
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'/>\n"
          "<meta name='viewport' content='width=device-width'/>\n<title>" PROGRAM " on a farm</title>\n"
          "<style>\n"
          "body { font: 14px sans-serif; color: #222; background: white; margin: 2em }\n"
          "svg { max-width: 100%; height: auto }\n"
          "table { border-collapse: collapse; margin-top: 2em }\n"
          "th, td { padding: .3em .7em; text-align: left; border-bottom: 1px solid #ddd }\n"
          ".number { text-align: right; white-space: nowrap }\n"
          ".failed, .missing { background: #fde7e7 }\n.slow { background: #fff3d9 }\n"
          "</style>\n</head>\n<body>\n<h1>" PROGRAM " on a farm</h1>\n<p>",
          stream);
    print_summary(farm, stream);
    fputs("</p>\n", stream);
    farm_print_chart(farm, stream);
    fputs("<table>\n", stream);
    for (size_t row = 0; row <= farm->count; row++)
        print_row(farm, row, stream);
    fputs("</table>\n</body>\n</html>\n", stream);
}
