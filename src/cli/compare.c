#include "cli/commands.h"
#include "cli/design/study_command.h"

static Exit run(char **arguments) {
    StudyJob job;
    StudyOptions options = study_options(&job);
    const RequestOptions *request = &options.request;
    const Option *tables[] = {options.own,
                              request->designs,
                              request->seeds,
                              request->viewing.seed,
                              request->viewing.setup,
                              request->viewing.background,
                              request->viewing.viewport,
                              options.device.table,
                              NULL};
    Operands inputs;
    if (!options_parse(&compare_command, tables, arguments, &inputs))
        return inputs.status;
    return study_run(&compare_command, &job, arrange_designs, &inputs);
}

const Command compare_command = {
    .name = "compare",
    .summary = "Compare what survives of marked regions in two or more designs",
    .synopsis = "A B... -o OUT [OPTIONS]",
    .details =
        "The designs are lettered A, B, C and so on, in order. Regions of one name are compared.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " compare old.png new.png --at 68,178 --region button=588,230,116,36 -o report.html\n"
        "  " PROGRAM " compare old.png new.png --region A:buy=40,80,90,30 --region B:buy=500,80,140,44 -o -\n"
        "  " PROGRAM " compare road.png road.png --fov 70 --at A:870,540 --at B:555,300 -o glances.html\n",
    .min_operands = 2,
    .max_operands = MAX_DESIGNS,
    .run = run,
};
