#include "cli/commands.h"
#include "cli/eval/evaluation.h"
#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "cli/render/settings.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RING_PX = 240, REPORTS = 2 };

typedef struct {
    const char *option;
    Printer *print;
    const char *path; /* NULL if it is not wanted */
} Report;

static Exit check_folders(const char *folder, const char *references) {
    if (!references)
        return usage_error(&eval_command, "say where the ttm outputs are kept, with --references DIR");
    struct stat pictures;
    struct stat outputs;
    if (stat(folder, &pictures) != 0)
        return report_errno(folder);
    if (!S_ISDIR(pictures.st_mode))
        return usage_error(&eval_command, "%s is not a folder", folder);
    if (stat(references, &outputs) == 0 && compare_identities(&pictures, &outputs) == 0)
        return usage_error(&eval_command, "--references must be another folder than the pictures'");
    return EXIT_DONE;
}

static Exit check_report(const Report *wanted) {
    if (!wanted->path)
        return EXIT_DONE;
    if (path_is_picture(wanted->path))
        return usage_error(&eval_command, "%s: %s is named as a picture", wanted->option, wanted->path);
    if (strcmp(wanted->path, "-") == 0)
        return usage_error(&eval_command, "%s needs a file: standard output has the table", wanted->option);
    return path_check_file(wanted->path);
}

/* Checks everything that a run may write, as one plan. */
static Exit check_outputs(const Plan *plan, const char *model, const Report reports[REPORTS]) {
    Plan all = {.jobs = allocate_zeroed(2 * plan->count + REPORTS, sizeof(Job)), .folder = plan->folder};
    for (const Job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
        all.jobs[all.count++] = (Job){text_format("%s", job->input), text_format("%s", job->output)};
        all.jobs[all.count++] = (Job){text_format("%s", job->input), second_seed_path(plan, job)};
    }
    Exit status = EXIT_DONE;
    for (const Report *wanted = reports; wanted < reports + REPORTS && !status; wanted++) {
        status = check_report(wanted);
        if (wanted->path)
            all.jobs[all.count++] = (Job){text_format("%s", wanted->option), text_format("%s", wanted->path)};
    }
    if (!status)
        status = refuse_clashes(&all, model);
    plan_free(&all);
    return status;
}

static Exit write_report(const Report *wanted, const Evaluation *evaluation) {
    Draft draft;
    draft_open(&draft);
    return draft_publish(&draft, wanted->print(evaluation, draft.stream), wanted->path);
}

static Exit publish(const Plan *plan, const Evaluation *evaluation, const Report reports[REPORTS]) {
    if (!evaluation->count)
        return EXIT_FAILED;
    print_table(evaluation, stdout);
    bool failed = evaluation->failed || plan->is_incomplete;
    for (const Report *wanted = reports; wanted < reports + REPORTS; wanted++)
        if (wanted->path && write_report(wanted, evaluation))
            failed = true;
    return failed ? EXIT_FAILED : EXIT_DONE;
}

static Exit evaluate(const Operands *folder, const char *references, Evaluation *evaluation,
                     const Report reports[REPORTS]) {
    Plan plan;
    Exit status = plan_make(folder, references, SIDEEYE_PNG, &plan);
    if (!status)
        status = check_outputs(&plan, evaluation->recipe.model, reports);
    if (!status)
        status = evaluation_run(&plan, evaluation);
    if (!status)
        status = publish(&plan, evaluation, reports);
    free(evaluation->scores);
    plan_free(&plan);
    return status;
}

static Exit run(char **arguments) {
    const char *references = NULL;
    Evaluation evaluation = {.recipe = {.synthesis = sideeye_default_synthesis()},
                             .ring_px = DEFAULT_RING_PX,
                             .second_seed_every = 1};
    Recipe *recipe = &evaluation.recipe;
    Viewing *viewing = &recipe->viewing;
    viewing_options(viewing);
    viewing->setup = (SideeyeSetup){.fovea = SIDEEYE_PAPER_FOVEA_PX, .fovea_unit = SIDEEYE_FOVEA_PIXELS};
    Report reports[REPORTS] = {{"--json", print_json, NULL}, {"--svg", print_chart, NULL}};
    DeviceOptions device = device_options(&recipe->settings);
    const Option options[] = {
        model_option(&recipe->model),
        {"references", "DIR", &text_value, &references,
         .help = "where ttm outputs are found, or made and kept"},
        {"at", "X,Y", &position_value, &viewing->at, "the fixation: pixels from the top left, or percentages",
         .low = -SIDEEYE_MAX_COORDINATE, .high = SIDEEYE_MAX_COORDINATE},
        {"fovea", "R", &number_value, &viewing->setup.fovea, "the fovea's radius in pixels",
         .high = SIDEEYE_MAX_COORDINATE},
        {"ring", "ECC", &number_value, &evaluation.ring_px,
         "the eccentricity in pixels at which shape and position are measured", .low = 1,
         .high = SIDEEYE_MAX_COORDINATE},
        {"seed", "N", &seed_value, &viewing->seed, .help = "of the model, not of the references"},
        {"iterations", "N", &integer_value, &recipe->synthesis.iterations, "of the ttm outputs that are made",
         .low = 1, .high = SIDEEYE_MAX_ITERATIONS},
        {"second-seed-every", "N", &integer_value, &evaluation.second_seed_every,
         "use that control on every Nth picture only", .low = 1, .high = INT_MAX},
        {"json", "FILE", &text_value, &reports[0].path, .help = "write every picture's figures"},
        {"svg", "FILE", &text_value, &reports[1].path, .help = "write the chart of the paper's figure 7"},
        {0},
    };
    Operands folder;
    if (!options_parse(&eval_command, (const Option *[]){options, device.table, NULL}, arguments, &folder))
        return folder.status;
    Exit status = check_folders(folder.items[0], references);
    return status ? status : evaluate(&folder, references, &evaluation, reports);
}

const Command eval_command = {
    .name = "eval",
    .summary = "Compare a model with ttm on a folder of pictures, as the paper does",
    .synopsis = "FOLDER --references DIR [OPTIONS]",
    .details =
        "Each picture needs two ttm outputs. Missing ones are made and kept, so only the first run is slow.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " eval photos/ --references ttm/\n"
        "  " PROGRAM
        " eval photos/ --references ttm/ --model mine.safetensors --json mine.json --svg mine.svg\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
