#include "cli/batch.h"
#include "cli/clashes.h"
#include "cli/commands.h"
#include "cli/settings.h"

#include <limits.h>

/* Stands in for an option, to note whether it was given. */
typedef struct {
    Option option;
    ValueType type;
    bool given;
} Watch;

static bool parse_watched(const Option *stand_in, const char *text) {
    Watch *watch = stand_in->target;
    watch->given = true;
    return watch->option.type->parse(&watch->option, text);
}

static void print_watched(const Option *stand_in) {
    const Option *option = &((const Watch *)stand_in->target)->option;
    option->type->print(option);
}

static Option watched(Watch *watch, Option option) {
    *watch = (Watch){option, {parse_watched, print_watched, option.type->expected}, false};
    option.type = &watch->type;
    option.target = watch;
    return option;
}

static Exit run(char **arguments) {
    const char *output = NULL;
    int format = FORMAT_NOT_GIVEN;
    Recipe recipe = {.at = {{50, true}, {50, true}},
                     .view = sideeye_default_view(1, 1),
                     .synthesis = sideeye_default_synthesis()};
    Watch at;
    Watch fovea;
    Watch iterations;
    Watch pooling_rate;
    ValueType without_default = {number_value.parse, NULL, number_value.expected};
    DeviceOptions device = device_options(&recipe.settings);
    const Option options[] = {
        {"output", "OUT|DIR/", &text_value, &output,
         .help = "a .png or .jpg file, a folder, or - for standard output", .letter = 'o'},
        watched(&at, (Option){"at", "X,Y", &position_value, &recipe.at,
                              "the fixation: pixels from the top left, or percentages",
                              .low = -SIDEEYE_MAX_COORDINATE, .high = SIDEEYE_MAX_COORDINATE}),
        watched(&fovea,
                (Option){"fovea", "R", &number_value, &recipe.view.fovea_px,
                         "the radius in pixels that is kept as it is", .high = SIDEEYE_MAX_COORDINATE}),
        {"uniform", "ECC", &without_default, &recipe.view.uniform_px,
         "one eccentricity everywhere, in pixels, with no fixation or fovea", .low = 1,
         .high = SIDEEYE_MAX_UNIFORM_PX},
        model_option(&recipe.model),
        watched(&iterations, (Option){"iterations", "N", &integer_value, &recipe.synthesis.iterations,
                                      "ttm: steps of descent at full resolution", .low = 1,
                                      .high = SIDEEYE_MAX_ITERATIONS}),
        watched(&pooling_rate, (Option){"pooling-rate", "RATE", &number_value, &recipe.synthesis.pooling_rate,
                                        "ttm: a pooling window's length over its eccentricity",
                                        .low = SIDEEYE_MIN_POOLING_RATE, .high = SIDEEYE_MAX_POOLING_RATE}),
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
    if (recipe.view.uniform_px > 0 && (at.given || fovea.given))
        return usage_error(&foveate_command, "--uniform has no fixation or fovea, so it cannot go with --%s",
                           at.given ? at.option.name : fovea.option.name);
    if (!recipe_synthesises(&recipe) && (iterations.given || pooling_rate.given))
        return usage_error(&foveate_command, "--%s is only for --model ttm",
                           iterations.given ? iterations.option.name : pooling_rate.option.name);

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
               "  " PROGRAM " foveate photo.jpg --model ttm --uniform 240 -o mongrel.png\n"
               "  " PROGRAM " foveate - --model blur -o - < photo.jpg > blurred.png\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .run = run,
};
