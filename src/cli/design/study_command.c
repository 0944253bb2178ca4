#include "cli/design/study_command.h"

#include "cli/show/assumptions.h"
#include "design/findings.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { REPORT_HTML, REPORT_JSON, REPORT_CSV, REPORT_FORMATS } ReportFormat;

static const char *const EXTENSIONS[REPORT_FORMATS] = {".html", ".json", ".csv"};

StudyOptions study_options(StudyJob *job) {
    *job = (StudyJob){.format = REPORT_FORMATS};
    return (StudyOptions){
        {{"output", "OUT", &text_value, &job->output,
          .help = "a .html, .json or .csv file, or - for standard output", .letter = 'o'},
         {"format", "html|json|csv", &choice_value, &job->format,
          .help = "for standard output (default csv)"},
         model_option(&job->renderer.name)},
        request_options(&job->request),
        device_options(&job->renderer.settings),
    };
}

static Exit settle_format(const Command *command, StudyJob *job) {
    if (!job->output)
        return usage_error(command, "say where the report goes, as in -o report.html");
    if (!path_or_stream(job->output)) {
        job->format = job->format == REPORT_FORMATS ? REPORT_CSV : job->format;
        return EXIT_DONE;
    }
    int named = 0;
    while (named < REPORT_FORMATS && strcasecmp(path_extension(job->output), EXTENSIONS[named]) != 0)
        named++;
    if (named == REPORT_FORMATS)
        return usage_error(command, "%s: a report's name ends with .html, .json or .csv", job->output);
    if (job->format != REPORT_FORMATS && job->format != named)
        return usage_error(command, "--format contradicts the name %s", job->output);
    job->format = named;
    return EXIT_DONE;
}

/* A report may be mailed, so it has names without folders, unless two files would share one. */
static const char *name_of(const Operands *inputs, const char *path) {
    for (int i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i], path) != 0 && strcmp(path_name(inputs->items[i]), path_name(path)) == 0)
            return path;
    return path_or_stream(path) ? path_name(path) : "standard input";
}

static Exit read_sources(const Request *request, const Operands *inputs, Source *sources) {
    for (int i = 0; i < inputs->count; i++) {
        SideeyeError error;
        sources[i].name = name_of(inputs, inputs->items[i]);
        if (scene_read(&request->viewing, path_or_stream(inputs->items[i]), &sources[i].scene, &error))
            return report_error(&error);
    }
    return EXIT_DONE;
}

static SideeyeStatus survey(Study *study, SideeyeModel *model, SideeyeError *error) {
    SideeyeStatus status = SIDEEYE_OK;
    SideeyeImage glance = {0};
    SideeyeView view;
    const SideeyeImage *loaded = NULL;
    for (const SideeyeImage *picture = NULL; !status && (picture = study_next(study, &view));
         loaded = picture) {
        if (picture != loaded) {
            sideeye_image_free(&glance);
            status = sideeye_image_create(picture->width, picture->height, &glance, error);
            status = status ? status : sideeye_model_set_picture(model, picture, error);
        }
        status = status ? status : sideeye_model_render(model, &view, &glance, error);
        status = status ? status : study_add(study, &glance, error);
        show_views_done(study->views_done, study->views);
    }
    sideeye_image_free(&glance);
    return status;
}

static void report_setups(const Study *study) {
    Assumptions assumptions = {0};
    for (int i = 0; i < study->count; i++)
        assumptions_report(&assumptions, &study->designs[i].scene, i ? study->designs[i].name : NULL);
}

static char *report_text(const Study *study, ReportFormat format) {
    json_t *findings = findings_json(study);
    if (!findings)
        return NULL;
    char *text = NULL;
    if (format == REPORT_JSON) {
        char *json = json_dumps(findings, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
        text = json ? text_format("%s\n", json) : NULL;
        free(json);
    } else {
        text = format == REPORT_CSV ? findings_csv(findings) : page_html(findings);
    }
    json_decref(findings);
    return text;
}

static Exit run_on(StudyJob *job, Arrange *arrange, const Source *sources, int count) {
    Study study = {&job->request, path_name(job->renderer.name),
                   model_named(sideeye_model_name(job->renderer.model))->is_slow,
                   .page_room = job->format == REPORT_HTML ? PAGE_MAX_BYTES : 0};
    SideeyeError error;
    SideeyeStatus failure = study_open(&study, arrange, sources, count, &error);
    if (!failure) {
        report_setups(&study);
        failure = survey(&study, job->renderer.model, &error);
    }
    Exit status = failure ? report_error(&error)
                          : write_output(job->output, report_text(&study, (ReportFormat)job->format));
    study_close(&study);
    return status;
}

Exit study_run(const Command *command, StudyJob *job, Arrange *arrange, const Operands *inputs) {
    Source sources[MAX_DESIGNS] = {0};
    Exit status = settle_format(command, job);
    if (!status && arrange == arrange_designs && job->format != REPORT_HTML && !job->request.mark_count)
        status = usage_error(command, "there is nothing to measure: mark a --region");
    status = status ? status : viewing_check(command, &job->request.viewing);
    status = status ? status : check_output(job->output, inputs, job->renderer.name);
    status = status ? status : read_sources(&job->request, inputs, sources);
    status = status ? status : renderer_open(&job->renderer);
    status = status ? status : run_on(job, arrange, sources, inputs->count);
    renderer_close(&job->renderer);
    for (int i = 0; i < inputs->count; i++)
        sideeye_image_free(&sources[i].scene.image);
    return status;
}
