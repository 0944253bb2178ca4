#include "bench/names.h"
#include "cli/commands.h"
#include "cli/render/settings.h"

static void print_check(void *user, const SideeyeCheck *check) {
    ++*(int *)user;
    printf("%-7s %-36s %-8s %9.2g %9.2g\n", check->passed ? "ok" : "FAILED", check->name,
           check->gemm == SIDEEYE_GEMM_AUTO ? "" : gemm_name(check->gemm), check->error, check->tolerance);
    fflush(stdout); // so that a log shows how far a crashing driver got
    if (check->failure)
        report("%s: %s", check->name, check->failure);
}

static Exit run(char **arguments) {
    SideeyeSettings settings;
    DeviceOptions device = device_options(&settings);
    Operands none;
    if (!options_parse(&selftest_command, (const Option *[]){device.table, NULL}, arguments, &none))
        return none.status;
    SideeyeContext *context = NULL;
    SideeyeError error;
    if (sideeye_open(&settings, &context, &error))
        return report_error(&error);
    print_device(sideeye_device(context), stdout);
    printf("\n%-7s %-36s %-8s %9s %9s\n", "", "Check", "Back end", "Error", "Allowed");
    fflush(stdout);
    int count = 0;
    SideeyeStatus status = sideeye_selftest(context, print_check, &count, &error);
    sideeye_close(&context);
    if (status)
        return report_error(&error);
    printf("\nAll %d checks passed.\n", count);
    return EXIT_DONE;
}

const Command selftest_command = {
    .name = "selftest",
    .summary = "Check every kernel on a device against plain C",
    .synopsis = "[OPTIONS]",
    .details = "It checks both back ends, unless --gemm chooses one.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " selftest\n"
               "  " PROGRAM " selftest --device 1 --gemm builtin\n",
    .run = run,
};
