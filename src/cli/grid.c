#include "base/error.h"
#include "cli/commands.h"
#include "cli/design/job.h"
#include "cli/design/sweep.h"
#include "cli/files/clashes.h"
#include "cli/files/interrupt.h"
#include "cli/render/settings.h"
#include "cli/show/assumptions.h"
#include "design/page.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    const char *input, *output;
    int format;
    Size size;
    Recipe recipe;
    Renderer renderer;
    Scene scene;
    Plan files;    /* of a folder */
    json_t *views; /* of a page */
    size_t page_room;
} GridJob;

static SideeyeGrid grid_of(const GridJob *job) {
    return (SideeyeGrid){job->size.width, job->size.height};
}

static SideeyeStatus add_to_page(void *user, const SweptView *swept, SideeyeError *error) {
    GridJob *job = user;
    json_t *url = NULL;
    if (page_picture(&swept->glance, &job->page_room, &url, error))
        return error->status;
    json_t *view = json_pack("{so so}", "gaze", page_gaze(&swept->view, &swept->glance), "url", url);
    return json_array_append_new(job->views, view) ? error_out_of_memory(error) : SIDEEYE_OK;
}

static Exit make_page(GridJob *job) {
    const Scene *scene = &job->scene;
    SideeyeError error;
    json_t *picture = NULL;
    job->page_room = PAGE_MAX_BYTES;
    job->views = json_array();
    if (page_picture(&scene->image, &job->page_room, &picture, &error) ||
        sweep(&job->recipe, job->renderer.model, scene, grid_of(job), add_to_page, job, &error)) {
        json_decref(picture);
        return report_error(&error);
    }
    json_t *page = json_pack(
        "{ss so si si so so so ss so sO}", "kind", "grid", "name", page_text(path_name(job->input)), "width",
        scene->image.width, "height", scene->image.height, "setup", page_setup(scene), "model",
        page_text(path_name(job->renderer.name)), "seed", json_sprintf("%" PRIu64, scene->view.seed),
        "caveat", PAGE_CAVEAT, "picture", picture, "views", job->views);
    Exit status = write_output(job->output, page ? page_html(page) : NULL);
    json_decref(page);
    return status;
}

static SideeyeStatus add_to_folder(void *user, const SweptView *swept, SideeyeError *error) {
    const GridJob *job = user;
    const SideeyeMetadata metadata = {job->scene.info.dots_per_inch, swept->record};
    if (!interrupt_hold())
        return error_set(error, SIDEEYE_STOPPED, "interrupted");
    SideeyeStatus status = sideeye_image_write_with(job->files.jobs[swept->cell].output, &swept->glance,
                                                    job->files.format, &metadata, error);
    interrupt_release();
    return status;
}

static Exit make_folder(GridJob *job) {
    SideeyeError error;
    if (path_make_folders(job->files.jobs[0].output))
        return EXIT_FAILED;
    if (sweep(&job->recipe, job->renderer.model, &job->scene, grid_of(job), add_to_folder, job, &error))
        return report_error(&error);
    report("wrote %zu view%s into %s", job->files.count, plural(job->files.count), job->output);
    return EXIT_DONE;
}

static Exit plan_folder(GridJob *job) {
    const char *input = path_or_stream(job->input);
    const char *stem = input ? path_name(input) : "view";
    size_t count = (size_t)job->size.width * (size_t)job->size.height;
    job->files = (Plan){.jobs = allocate_zeroed(count, sizeof(Job)),
                        .count = count,
                        .folder = job->output,
                        .format = job->format == SIDEEYE_JPEG ? SIDEEYE_JPEG : SIDEEYE_PNG};
    for (int cell = 0; cell < (int)count; cell++) {
        char *name = text_format("%.*s-r%02d-c%02d.%s", (int)(path_extension(stem) - stem), stem,
                                 cell / job->size.width + 1, cell % job->size.width + 1,
                                 job->format == SIDEEYE_JPEG ? "jpg" : "png");
        job->files.jobs[cell] = (Job){input ? text_format("%s", input) : NULL, path_join(job->output, name)};
        free(name);
    }
    return path_check_folder(job->output) ? EXIT_FAILED : refuse_clashes(&job->files, job->renderer.name);
}

static Exit plan_output(GridJob *job, const Operands *inputs) {
    if (!job->output)
        return usage_error(&grid_command, "say where the views go, with -o PAGE.html or -o FOLDER/");
    bool is_stream = !path_or_stream(job->output);
    if (!is_stream && (!*path_name(job->output) || path_is_folder(job->output)))
        return plan_folder(job);
    if (!is_stream && strcasecmp(path_extension(job->output), ".html") != 0)
        return usage_error(&grid_command, "%s: end a page's name with .html, or a folder's with /",
                           job->output);
    if (job->format != FORMAT_NOT_GIVEN)
        return usage_error(&grid_command, "--format is only for a folder");
    return check_output(job->output, inputs, job->renderer.name);
}

static Exit read_picture(GridJob *job) {
    SideeyeError error;
    if (scene_read(&job->recipe.viewing, path_or_stream(job->input), &job->scene, &error))
        return report_error(&error);
    assumptions_report(&(Assumptions){0}, &job->scene, NULL);
    return EXIT_DONE;
}

static Exit run(char **arguments) {
    GridJob job = {.format = FORMAT_NOT_GIVEN, .size = {12, 12}};
    job.recipe.synthesis = sideeye_default_synthesis();
    ViewingOptions view = viewing_options(&job.recipe.viewing);
    DeviceOptions device = device_options(&job.renderer.settings);
    const Option own[] = {
        {"output", "PAGE.html|DIR/", &text_value, &job.output,
         .help = "one page, a folder of pictures, or - for standard output", .letter = 'o'},
        {"grid", "CxR", &size_value, &job.size, "columns and rows of fixations (default 12x12)", .low = 1,
         .high = SIDEEYE_MAX_GRID_SIDE},
        {"format", FORMAT_WORDS, &choice_value, &job.format, .help = "for a folder (default png)"},
        model_option(&job.renderer.name),
        {0},
    };
    const Option *tables[] = {own, view.seed, view.setup, view.background, view.viewport, device.table, NULL};
    Operands inputs;
    if (!options_parse(&grid_command, tables, arguments, &inputs))
        return inputs.status;
    job.input = inputs.items[0];
    job.recipe.model = job.renderer.name;
    Exit status = viewing_check(&grid_command, &job.recipe.viewing);
    status = status ? status : plan_output(&job, &inputs);
    status = status ? status : read_picture(&job);
    status = status ? status : renderer_open(&job.renderer);
    if (!status)
        status = job.files.folder ? make_folder(&job) : make_page(&job);
    renderer_close(&job.renderer);
    sideeye_image_free(&job.scene.image);
    plan_free(&job.files);
    json_decref(job.views);
    return status;
}

const Command grid_command = {
    .name = "grid",
    .summary = "Make a page to hover over, from views at a grid of fixations",
    .synopsis = "IN -o PAGE.html|DIR/ [OPTIONS]",
    .details =
        "The page is one file that works offline. In a folder, the views are named by row and column.\n"
        "\n"
        "Examples:\n"
        "  " PROGRAM " grid screenshot.png --screen laptop -o hover.html\n"
        "  " PROGRAM " grid screenshot.png --grid 4x3 --format jpg -o views/\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
