#include "cli/batch.h"
#include "cli/clashes.h"
#include "cli/commands.h"
#include "cli/settings.h"

#include <limits.h>

static Exit run(char **arguments) {
    const char *output = NULL;
    int format = FORMAT_NOT_GIVEN;
    Recipe recipe = {.at = {{50, true}, {50, true}}, .view = sideeye_default_view(1, 1)};
    DeviceOptions device = device_options(&recipe.settings);
    const Option options[] = {
        {"output", "OUT|DIR/", &text_value, &output,
         .help = "a .png or .jpg file, a folder, or - for standard output", .letter = 'o'},
        {"at", "X,Y", &position_value, &recipe.at, "the fixation: pixels from the top left, or percentages",
         .low = -SIDEEYE_MAX_COORDINATE, .high = SIDEEYE_MAX_COORDINATE},
        {"fovea", "R", &number_value, &recipe.view.fovea_px, "the radius in pixels that is kept as it is",
         .high = SIDEEYE_MAX_COORDINATE},
        model_option(&recipe.model),
        {"seed", "N", &seed_value, &recipe.view.seed, .help = "each seed gives another, equally likely view"},
        {"format", FORMAT_WORDS, &choice_value, &format,
         .help = "for a folder or standard output (default png)"},
        {0},
    };
    Operands inputs;
    if (!options_parse(&foveate_command, (const Option *[]){options, device.table, NULL}, arguments, &inputs))
        return inputs.status;
    if (!output)
        return usage_error(&foveate_command, "say where the result goes, with -o FILE or -o FOLDER/");

    Plan plan;
    Exit status = plan_make(&inputs, output, format, &plan);
    if (!status)
        status = refuse_clashes(&plan, recipe.model);
    if (!status)
        status = batch_run(&plan, &recipe);
    plan_free(&plan);
    return status;
}

const Command foveate_command = {
    .name = "foveate",
    .summary = "Show what a person takes in of a picture at one glance",
    .synopsis = "IN... -o OUT|DIR/ [OPTIONS]",
    .details = "Each IN is a PNG or JPEG file, a folder of them, or - for standard input.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " foveate screenshot.png --at 300,200 -o glance.png\n"
               "  " PROGRAM " foveate designs/ --at 50%,20% --format jpg -o glances/\n"
               "  " PROGRAM " foveate - --model blur -o - < photo.jpg > blurred.png\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .run = run,
};
