#include "bench/bench.h"
#include "cli/commands.h"
#include "cli/farm/farm.h"
#include "cli/files/interrupt.h"
#include "cli/render/settings.h"
#include "tool/paths.h"
#include "tool/values.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    bool is_wanted;
    const char *expected, *page;
} Merge;

static Exit measure_and_print(const Bench *bench, bool as_json) {
    BenchResult result;
    SideeyeError error;
    interrupt_hold(); // the benchmark clears its files away first
    SideeyeStatus status = bench_run(bench, &result, &error);
    interrupt_release();
    if (status)
        return report_error(&error);
    if (!as_json)
        bench_print_table(&result, stdout);
    else if (!bench_print_json(&result, stdout))
        return report_exit(EXIT_FAILED, "cannot write the JSON: the names in it must be UTF-8");
    return EXIT_DONE;
}

static bool sets_up_a_measurement(const Bench *bench, Size size) {
    const SideeyeSettings *settings = &bench->settings;
    const char *usual_model = NULL;
    model_option(&usual_model);
    return strcmp(bench->model, usual_model) != 0 || size.width || bench->runs || bench->weights_copy ||
           settings->device != SIDEEYE_DEFAULT_DEVICE || settings->gemm || settings->kernels;
}

static Exit merge_results(const Merge *merge, const Operands *results, bool as_json) {
    if (!results->count)
        return usage_error(&bench_command, "--merge needs the nodes' JSON files, or a folder of them");
    const char *extension = merge->page ? path_extension(merge->page) : ".html";
    if (strcasecmp(extension, ".html") != 0 && strcasecmp(extension, ".htm") != 0)
        return usage_error(&bench_command, "%s: the report is a page, so name it .html", merge->page);
    return farm_merge(results, merge->expected, merge->page, as_json);
}

static Exit run(char **arguments) {
    Bench bench = {.should_stop = interrupt_is_pending};
    Size size = {0};
    bool as_json = false;
    Merge merge = {0};
    DeviceOptions device = device_options(&bench.settings);
    const Option options[] = {
        model_option(&bench.model),
        {"size", "WxH", &size_value, &size, "the size of the generated picture (default 512x512)", .low = 1,
         .high = SIDEEYE_MAX_SIDE},
        {"runs", "N", &integer_value, &bench.runs, "warm pictures to time (default 20, down to 3 if slow)",
         .low = 1, .high = BENCH_MAX_RUNS},
        {"json", NULL, &flag_value, &as_json, .help = "print JSON instead of a table"},
        {"save-weights", "FILE", &text_value, &bench.weights_copy,
         .help = "also write the model's weights, for other programs to time"},
        {"merge", NULL, &flag_value, &merge.is_wanted,
         .help = "measure nothing: report on the nodes' RESULTS"},
        {"expect", "NAMES", &text_value, &merge.expected,
         .help = "with --merge: flag those of these hosts or tasks that are missing"},
        {"output", "REPORT.html", &text_value, &merge.page,
         .help = "with --merge: also write a page with a chart", .letter = 'o'},
        {0},
    };
    Operands operands;
    if (!options_parse(&bench_command, (const Option *[]){options, device.table, NULL}, arguments, &operands))
        return operands.status;
    if (merge.is_wanted && sets_up_a_measurement(&bench, size))
        return usage_error(&bench_command, "--merge measures nothing: it takes only --expect, -o and --json");
    if (merge.is_wanted)
        return merge_results(&merge, &operands, as_json);
    if (merge.expected || merge.page)
        return usage_error(&bench_command, "--expect and -o are only for --merge");
    if (operands.count > 1)
        return usage_error(&bench_command, "unexpected argument '%s'", operands.items[1]);
    if (operands.count && size.width)
        return usage_error(&bench_command, "a picture has its own size: give it or --size, not both");
    if (bench.weights_copy && access(bench.weights_copy, F_OK) == 0)
        return usage_error(&bench_command, "--save-weights: %s exists already", bench.weights_copy);
    bench.picture = operands.count ? operands.items[0] : NULL;
    bench.width = size.width ? size.width : PAPER_SIDE_PX;
    bench.height = size.height ? size.height : PAPER_SIDE_PX;
    return measure_and_print(&bench, as_json);
}

const Command bench_command = {
    .name = "bench",
    .summary = "Time one picture from JPEG to JPEG, beside the paper's 0.7 s",
    .synopsis = "[PICTURE | --merge RESULTS...] [OPTIONS]",
    .details =
        "Without PICTURE it generates one, the same every time.\n"
        "RESULTS are files from --json, or folders of them. Slow, failed and missing nodes are flagged.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " bench\n"
        "  " PROGRAM " bench --model fgn --gemm clblast\n"
        "  " PROGRAM " bench --model blur --size 1920x1080 --json > blur.json\n"
        "  " PROGRAM " bench --merge results/ --expect gpu1,gpu2,gpu3 -o farm.html\n",
    .max_operands = INT_MAX,
    .run = run,
};
