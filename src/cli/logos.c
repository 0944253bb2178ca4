#include "cli/commands.h"
#include "cli/design/study_command.h"

static Exit run(char **arguments) {
    StudyJob job;
    StudyOptions options = study_options(&job);
    const RequestOptions *request = &options.request;
    const Option *tables[] = {options.own,
                              request->logos,
                              request->seeds,
                              request->viewing.seed,
                              request->viewing.background,
                              options.device.table,
                              NULL};
    Operands inputs;
    if (!options_parse(&logos_command, tables, arguments, &inputs))
        return inputs.status;
    return study_run(&logos_command, &job, arrange_logos, &inputs);
}

const Command logos_command = {
    .name = "logos",
    .summary = "Show and measure logos at several distances from a fixation cross",
    .synopsis = "LOGO... -o OUT [OPTIONS]",
    .details =
        "Each logo is trimmed, scaled to one size, and seen alone.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " logos old.png new.png -o sheet.html\n"
        "  " PROGRAM " logos white.png --background 13294b --size 1.5 --eccentricities 5,10 -o sheet.csv\n",
    .min_operands = 1,
    .max_operands = MAX_DESIGNS,
    .run = run,
};
