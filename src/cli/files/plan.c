#include "cli/files/plan.h"

#include "cli/files/listing.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const extensions[] = {[SIDEEYE_PNG] = "png", [SIDEEYE_JPEG] = "jpg"};

static void add_job(Plan *plan, const char *input, const char *output) {
    plan->jobs = make_room(plan->jobs, plan->count, sizeof *plan->jobs);
    plan->overrides = make_room(plan->overrides, plan->count, sizeof *plan->overrides);
    plan->overrides[plan->count] = (Override){0};
    plan->jobs[plan->count++] =
        (Job){input ? text_format("%s", input) : NULL, output ? text_format("%s", output) : NULL};
}

static Exit choose_format(const char *output, int given, Plan *plan) {
    const char *extension = path_extension(output);
    if (path_format(output, &plan->format)) {
        if (given != FORMAT_NOT_GIVEN && given != (int)plan->format)
            return report_exit(EXIT_USAGE, "%s: the extension contradicts --format %s", output,
                               extensions[given]);
    } else if (*extension) {
        return report_exit(EXIT_USAGE, "%s: cannot write %s; use .png or .jpg, or end a folder with /",
                           output, extension);
    } else if (given == FORMAT_NOT_GIVEN) {
        return report_exit(EXIT_USAGE, "%s: add .png or .jpg, give --format, or end a folder with /", output);
    }
    return EXIT_DONE;
}

static Exit plan_one_file(const char *input, const char *output, int format, Plan *plan) {
    if (!path_or_stream(input) && isatty(STDIN_FILENO))
        return report_exit(EXIT_USAGE, "standard input is a terminal: pipe a picture in, or name a file");
    if (!path_or_stream(output) && isatty(STDOUT_FILENO))
        return report_exit(EXIT_USAGE, "standard output is a terminal: redirect it, or name a file");
    add_job(plan, path_or_stream(input), path_or_stream(output));
    if (!path_or_stream(output))
        return EXIT_DONE;
    Exit status = choose_format(output, format, plan);
    return status ? status : path_check_file(output);
}

static void add_named(Plan *plan, const char *input, const char *name) {
    char *output = path_join(plan->folder, name);
    add_job(plan, input, output);
    free(output);
}

/* `name` is the part of `input` that the output folder mirrors. */
static void add_to_folder(Plan *plan, const char *input, const char *name) {
    char *renamed =
        text_format("%.*s.%s", (int)(path_extension(name) - name), name, extensions[plan->format]);
    add_named(plan, input, renamed);
    free(renamed);
}

static Exit add_rows_of(Plan *plan, const char *path) {
    List list;
    Exit status = list_read(path, &list);
    if (!status)
        status = list_name_outputs(&list, extensions[plan->format]);
    for (size_t i = 0; i < list.count && !status; i++) {
        const Row *row = &list.rows[i];
        char *input = list_locate(&list, row);
        add_named(plan, input, row->output);
        plan->overrides[plan->count - 1] = row->override;
        free(input);
    }
    list_free(&list);
    return status;
}

static void add_pictures_of(Plan *plan, const char *folder) {
    Listing listing = list_pictures(folder, plan->folder);
    for (size_t i = 0; i < listing.count; i++) {
        const char *below = listing.paths[i] + strlen(folder);
        add_to_folder(plan, listing.paths[i], below + strspn(below, "/"));
    }
    plan->is_incomplete |= !listing.count || !listing.is_complete;
    plan->other_files += listing.other_files;
    listing_free(&listing);
}

static Exit plan_folder(const Operands *inputs, const char *folder, Plan *plan) {
    if (!path_or_stream(folder) || (path_is_picture(folder) && !path_is_folder(folder)))
        return report_exit(EXIT_USAGE, "several pictures need a folder to go into, not %s", folder);
    plan->folder = folder;
    for (int i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        if (!path_or_stream(input))
            return report_exit(EXIT_USAGE, "standard input has no name to keep in a folder: use -o FILE");
        if (path_is_folder(input))
            add_pictures_of(plan, input);
        else if (!path_is_list(input))
            add_to_folder(plan, input, path_name(input));
        else if (add_rows_of(plan, input))
            return EXIT_FAILED;
    }
    return plan->count ? path_check_folder(folder) : EXIT_FAILED;
}

Exit plan_make(const Operands *inputs, const char *output, int format, Plan *plan) {
    *plan = (Plan){.format = format == FORMAT_NOT_GIVEN ? SIDEEYE_PNG : (SideeyeFormat)format};
    const char *first = inputs->items[0];
    bool from_many =
        inputs->count > 1 || path_is_list(first) || (path_or_stream(first) && path_is_folder(first));
    bool into_folder = !*path_name(output) || (path_or_stream(output) && path_is_folder(output));
    if (from_many || into_folder)
        return plan_folder(inputs, output, plan);
    return plan_one_file(first, output, format, plan);
}

static void job_free(Job *job) {
    free(job->input);
    free(job->output);
}

void plan_filter(Plan *plan, bool (*keeps)(const Plan *plan, const Job *job, const void *user),
                 const void *user) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (keeps(plan, &plan->jobs[i], user)) {
            plan->jobs[kept] = plan->jobs[i];
            plan->overrides[kept++] = plan->overrides[i];
        } else {
            job_free(&plan->jobs[i]);
        }
    plan->count = kept;
}

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->count; i++)
        job_free(&plan->jobs[i]);
    free(plan->jobs);
    free(plan->overrides);
    *plan = (Plan){0};
}

const char *job_input_name(const Job *job) {
    return job->input ? job->input : "standard input";
}

const char *job_output_name(const Job *job) {
    return job->output ? job->output : "standard output";
}
