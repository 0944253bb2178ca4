/* Comparisons and logo sheets, as lines of JSON. Each line costs one view, so a study shares the device with
 * other requests, and ends when its client goes. */
#include "design/findings.h"
#include "tool/memory.h"
#include "web/subject.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STUDIES = 4, STUDY_ROOM_MB = 48, BLOCK_BYTES = 64 << 10 };

typedef struct {
    Exchange exchange; /* a copy, since the stream may outlive the request's own */
    Subject subject;
    Request request;
    Source sources[MAX_STUDY_PICTURES];
    Study study;
    char *line;
    size_t line_bytes, sent_bytes;
    bool is_last_line;
} Stream;

static void stream_free(void *opaque) {
    Stream *stream = opaque;
    study_close(&stream->study);
    subject_close(&stream->subject, false);
    stream->exchange.site->studies--;
    free(stream->line);
    free(stream);
}

static bool is_wanted(void *user) {
    return http_is_connected(((const Stream *)user)->exchange.connection);
}

static SideeyeStatus add_glance(void *user, const SideeyeImage *glance, const char *description,
                                SideeyeError *error) {
    (void)description;
    return study_add(&((Stream *)user)->study, glance, error);
}

/* The findings go out twice: when the figures are known, and again with the maps. */
static json_t *progress_json(const Study *study) {
    bool has_news =
        study->views_done == study->views || study->views_done == study->count * study->request->seeds;
    json_t *findings = has_news ? findings_json(study) : NULL;
    char *csv = findings ? findings_csv(findings) : NULL;
    json_t *progress = json_pack("{si si so* ss*}", "done", study->views_done, "total", study->views,
                                 "findings", findings, "csv", csv);
    free(csv);
    return progress;
}

static bool make_line(Stream *stream) {
    Task task = {stream->subject.model, .is_wanted = is_wanted, .keep = add_glance, .user = stream};
    task.picture = study_next(&stream->study, &task.view);
    SideeyeError error;
    SideeyeStatus status = http_render(&stream->exchange, &task, &error);
    json_t *json = status ? http_error_json(error.message) : progress_json(&stream->study);
    free(stream->line);
    stream->line = json_dumps(json, PAGE_JSON_FLAGS);
    json_decref(json);
    if (!stream->line)
        return false;
    stream->line_bytes = strlen(stream->line) + 1;
    stream->line[stream->line_bytes - 1] = '\n';
    stream->sent_bytes = 0;
    stream->is_last_line = status || stream->study.views_done == stream->study.views;
    return true;
}

static ssize_t stream_read(void *opaque, uint64_t position, char *buffer, size_t room) {
    (void)position;
    Stream *stream = opaque;
    if (stream->sent_bytes == stream->line_bytes) {
        if (stream->is_last_line)
            return MHD_CONTENT_READER_END_OF_STREAM;
        if (!make_line(stream))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    size_t left = stream->line_bytes - stream->sent_bytes;
    size_t size = left < room ? left : room;
    memcpy(buffer, stream->line + stream->sent_bytes, size);
    stream->sent_bytes += size;
    return (ssize_t)size;
}

static SideeyeStatus open_study(Stream *stream, Arrange *arrange, SideeyeError *error) {
    const Subject *subject = &stream->subject;
    for (int i = 0; i < subject->count; i++) {
        stream->sources[i].name = subject->uploads[i]->name;
        if (subject_scene(subject->uploads[i], &stream->request.viewing, &stream->sources[i].scene, error))
            return error->status;
    }
    stream->study = (Study){&stream->request, subject->model->name, subject->model->is_slow,
                            .page_room = (size_t)STUDY_ROOM_MB * MB};
    return study_open(&stream->study, arrange, stream->sources, subject->count, error);
}

/* Returns false after sending a refusal. */
static bool prepare(Stream *stream, Arrange *arrange, Handled *handled) {
    RequestOptions options = request_options(&stream->request);
    const Option *for_designs[] = {options.designs, options.seeds, options.viewing.seed,
                                   options.viewing.setup, NULL};
    const Option *for_logos[] = {options.logos, options.seeds, options.viewing.seed, NULL};
    if (!subject_open(&stream->subject, &stream->exchange, MAX_STUDY_PICTURES,
                      arrange == arrange_logos ? for_logos : for_designs, handled))
        return false;
    SideeyeError error;
    if (!open_study(stream, arrange, &error))
        return true;
    *handled = http_fail(&stream->exchange, &error);
    return false;
}

static Handled start(const Exchange *exchange, Arrange *arrange) {
    if (atomic_fetch_add(&exchange->site->studies, 1) >= MAX_STUDIES) {
        exchange->site->studies--;
        return http_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                           "%d comparisons are running: try again in a moment", MAX_STUDIES);
    }
    Stream *stream = allocate_zeroed(1, sizeof *stream);
    stream->exchange = *exchange;
    Handled handled = MHD_NO;
    Response *response = NULL;
    if (prepare(stream, arrange, &handled))
        response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, stream_read, stream,
                                                     stream_free);
    if (response)
        return http_send(exchange, MHD_HTTP_OK, "application/x-ndjson", response);
    stream_free(stream);
    return handled;
}

Handled route_compare(const Exchange *exchange) {
    return start(exchange, arrange_designs);
}

Handled route_logos(const Exchange *exchange) {
    return start(exchange, arrange_logos);
}
