#include "cli/batch/batch.h"
#include "cli/batch/shard.h"
#include "cli/commands.h"
#include "cli/files/clashes.h"
#include "cli/render/mark.h"
#include "cli/render/settings.h"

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

typedef struct {
    Watch at, iterations, pooling_rate;
} Watches;

/* The name of an option that needs a fixation, if one was given. */
static const char *fixation_option(const Recipe *recipe, const Watches *watches) {
    if (watches->at.given)
        return "at";
    if (recipe->viewing.setup.fovea_unit != SIDEEYE_FOVEA_PAPER)
        return "fovea";
    return recipe->marks ? "mark" : NULL;
}

static Exit check_recipe(const Recipe *recipe, const Watches *watches) {
    const char *needs_fixation = fixation_option(recipe, watches);
    if (recipe->viewing.uniform_px > 0 && needs_fixation)
        return usage_error(&foveate_command, "--uniform has no fixation or fovea, so it cannot go with --%s",
                           needs_fixation);
    const Watch *for_ttm = watches->iterations.given ? &watches->iterations : &watches->pooling_rate;
    if (for_ttm->given && !recipe_synthesises(recipe))
        return usage_error(&foveate_command, "--%s is only for --model ttm", for_ttm->option.name);
    return viewing_check(&foveate_command, &recipe->viewing);
}

static Exit check_plan(const Plan *plan, const Recipe *recipe, Shard shard) {
    if (shard.count && !plan->folder)
        return usage_error(&foveate_command, "--shard needs a folder to write into, as in -o FOLDER/");
    for (size_t i = 0; i < plan->count && recipe->viewing.uniform_px > 0; i++)
        if (plan->overrides[i].has_fixation)
            return usage_error(&foveate_command, "--uniform has no fixation, but a list gives one for %s",
                               plan->jobs[i].input);
    return refuse_clashes(plan, recipe->model);
}

/* Every shard checks the whole plan, since outputs of different shards can clash too. */
static Exit carry_out(Plan *plan, const Recipe *recipe, Shard shard, const BatchOptions *options) {
    Exit status = check_plan(plan, recipe, shard);
    if (status)
        return status;
    if (shard.count)
        shard_keep(plan, shard);
    return batch_run(plan, recipe, options);
}

static Exit run(char **arguments) {
    const char *output = NULL;
    int format = FORMAT_NOT_GIVEN;
    Recipe recipe = {.synthesis = sideeye_default_synthesis(), .seeds = 1};
    Watches watches;
    ViewingOptions groups = viewing_options(&recipe.viewing);
    Shard shard = {0};
    BatchOptions batch = {0};
    DeviceOptions device = many_device_options(&recipe.settings, &batch.devices);
    const Option first[] = {
        {"output", "OUT|DIR/", &text_value, &output,
         .help = "a .png or .jpg file, a folder, or - for standard output", .letter = 'o'},
        {"format", FORMAT_WORDS, &choice_value, &format,
         .help = "for a folder or standard output (default png)"},
        watched(&watches.at, groups.at[0]),
        mark_option(&recipe.marks),
        groups.seed[0],
        {"seeds", "N", &integer_value, &recipe.seeds, "a contact sheet of so many seeds, from --seed on",
         .low = 1, .high = MAX_SEEDS},
        {0},
    };
    const Option model[] = {
        model_option(&recipe.model),
        {"uniform", "ECC", &optional_number_value, &recipe.viewing.uniform_px,
         "one eccentricity everywhere, in 1x pixels, with no fixation or fovea", .low = 1,
         .high = SIDEEYE_MAX_UNIFORM_PX},
        watched(&watches.iterations, (Option){"iterations", "N", &integer_value, &recipe.synthesis.iterations,
                                              "ttm: more takes longer and recovers more", .low = 1,
                                              .high = SIDEEYE_MAX_ITERATIONS}),
        watched(&watches.pooling_rate,
                (Option){"pooling-rate", "RATE", &number_value, &recipe.synthesis.pooling_rate,
                         "ttm: a pooling window's length over its eccentricity",
                         .low = SIDEEYE_MIN_POOLING_RATE, .high = SIDEEYE_MAX_POOLING_RATE}),
        {0},
    };
    const Option many[] = {
        shard_option(&shard),
        {"force", NULL, &flag_value, &batch.remakes_all, .help = "remake a folder's up-to-date outputs too"},
        {0},
    };
    const Option *tables[] = {first, groups.setup, groups.viewport, groups.background,
                              model, many,         device.table,    NULL};
    Operands inputs;
    if (!options_parse(&foveate_command, tables, arguments, &inputs))
        return inputs.status;
    if (!output)
        return usage_error(&foveate_command, "say where the result goes, with -o FILE or -o FOLDER/");
    if (check_recipe(&recipe, &watches))
        return EXIT_USAGE;

    Plan plan;
    Exit status = plan_make(&inputs, output, format, &plan);
    if (!status)
        status = carry_out(&plan, &recipe, shard, &batch);
    plan_free(&plan);
    return status;
}

const Command foveate_command = {
    .name = "foveate",
    .summary = "Show what a person takes in of a picture at one glance",
    .synopsis = "IN... -o OUT|DIR/ [OPTIONS]",
    .details =
        "Each IN is a PNG, JPEG or WebP file, a folder of them, - for standard input, or a CSV list with\n"
        "the columns picture, x, y and seed. A rerun into a folder makes only what is missing or stale.\n"
        "Pixels are the file's own, also in a 2x screenshot, and count from the viewport's corner.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " foveate screenshot.png --at 300,200 -o glance.png\n"
        "  " PROGRAM " foveate page@2x.png --screen laptop --viewport 2880x1800 --seeds 4 -o sheet.png\n"
        "  " PROGRAM " foveate dashcam.jpg --fov 100 --at 20deg,15deg --mark -o glance.jpg\n"
        "  " PROGRAM " foveate designs/ --at 50%,20% --format jpg -o glances/\n"
        "  " PROGRAM " foveate trials.csv --device all --shard 0/8 -o stimuli/\n"
        "  " PROGRAM " foveate photo.jpg --model ttm --uniform 240 -o mongrel.png\n"
        "  " PROGRAM " foveate - --model blur -o - < photo.jpg > blurred.png\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .run = run,
};
