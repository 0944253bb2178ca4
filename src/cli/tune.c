#include "bench/names.h"
#include "cli/commands.h"
#include "cli/render/settings.h"
#include "tool/values.h"

static void print_candidate(void *user, const SideeyeCandidate *candidate) {
    (void)user;
    if (candidate->fault)
        printf("%13s", "REJECTED");
    else
        printf("%10.2f ms", 1e3 * candidate->seconds);
    printf("  %s %s\n", gemm_name(candidate->gemm),
           *candidate->parameters ? candidate->parameters : "defaults");
    fflush(stdout);
    if (candidate->fault)
        report("rejected: %s", candidate->fault);
}

/* From a new context, so it is what later runs will find. */
static Exit print_stored(SideeyeSettings settings) {
    SideeyeContext *context = NULL;
    SideeyeError error;
    settings.gemm = SIDEEYE_GEMM_AUTO;
    if (sideeye_open(&settings, &context, &error))
        return report_error(&error);
    char text[SIDEEYE_TUNING_BYTES];
    sideeye_describe_tuning(context, text);
    putchar('\n');
    print_device(sideeye_device(context), stdout);
    puts(text);
    sideeye_close(&context);
    return EXIT_DONE;
}

static Exit run(char **arguments) {
    SideeyeSettings settings;
    DeviceOptions device = device_options(&settings);
    SideeyeTuning tuning = sideeye_default_tuning();
    Size size = {tuning.width, tuning.height};
    const Option options[] = {
        {"model", "fgn|fast", &text_value, &tuning.model, .help = "the model whose layers to tune"},
        {"size", "WxH", &size_value, &size, "the size of picture to tune for (default 512x512)", .low = 1,
         .high = SIDEEYE_MAX_SIDE},
        {0},
    };
    Operands none;
    if (!options_parse(&tune_command, (const Option *[]){options, device.table, NULL}, arguments, &none))
        return none.status;
    tuning.width = size.width;
    tuning.height = size.height;
    tuning.report = print_candidate;
    SideeyeError error;
    return sideeye_tune(&settings, &tuning, &error) ? report_error(&error) : print_stored(settings);
}

const Command tune_command = {
    .name = "tune",
    .summary = "Find and store the fastest back end and parameters for a device",
    .synopsis = "[OPTIONS]",
    .details = "It checks and times each candidate, of both back ends unless --gemm chooses one.\n"
               "Later runs follow the stored winners. On a CPU, fgn takes minutes.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " tune\n"
               "  " PROGRAM " tune --model fast --device 1\n",
    .run = run,
};
