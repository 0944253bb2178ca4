#include "bench/bench.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/settings.h"
#include "cli/values.h"

#include <unistd.h>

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

static Exit run(char **arguments) {
    Bench bench = {.should_stop = interrupt_is_pending};
    Size size = {0};
    bool as_json = false;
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
        {0},
    };
    Operands picture;
    if (!options_parse(&bench_command, (const Option *[]){options, device.table, NULL}, arguments, &picture))
        return picture.status;
    if (picture.count && size.width)
        return usage_error(&bench_command, "a picture has its own size: give it or --size, not both");
    if (bench.weights_copy && access(bench.weights_copy, F_OK) == 0)
        return usage_error(&bench_command, "--save-weights: %s exists already", bench.weights_copy);
    bench.picture = picture.count ? picture.items[0] : NULL;
    bench.width = size.width ? size.width : PAPER_SIDE_PX;
    bench.height = size.height ? size.height : PAPER_SIDE_PX;
    return measure_and_print(&bench, as_json);
}

const Command bench_command = {
    .name = "bench",
    .summary = "Time one picture from JPEG to JPEG, beside the paper's 0.7 s",
    .synopsis = "[PICTURE] [OPTIONS]",
    .details = "Without PICTURE it generates one, the same every time.\n"
               "--model fgn is the paper's network at full size, with seeded, untrained weights.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " bench\n"
               "  " PROGRAM " bench --model fgn --gemm clblast\n"
               "  " PROGRAM " bench --model blur --size 1920x1080 --json > blur.json\n",
    .max_operands = 1,
    .run = run,
};
