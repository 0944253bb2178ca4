#include "web/http.h"

#include "base/error.h"
#include "base/numbers.h"
#include "design/page.h"

#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static const char *const COMMON_HEADERS[][2] = {
    {"Cache-Control", "no-store"}, /* keeps pictures off the browser's disk too */
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
                                "form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

const char *http_header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

bool http_is_connected(Connection *connection) {
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    char byte = 0;
    return poll(&(struct pollfd){socket, POLLIN, 0}, 1, 0) <= 0 || recv(socket, &byte, 1, MSG_PEEK) > 0;
}

SideeyeStatus http_render(const Exchange *exchange, const Task *task, SideeyeError *error) {
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    SideeyeStatus status = engine_run(exchange->site->engine, task, error);
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)SILENCE_SECONDS);
    return status;
}

typedef struct {
    const Option *const *tables;
    SideeyeError *error;
} Query;

static SideeyeStatus parse_value(const Option *option, const char *text, SideeyeError *error) {
    if (text && option->type->parse(option, text))
        return SIDEEYE_OK;
    return error_set(error, SIDEEYE_ERROR_ARGUMENT, "%s: %s", option->name,
                     option_expectation(option, text).text);
}

static Handled parse_pair(void *opaque, enum MHD_ValueKind kind, const char *key, const char *text) {
    (void)kind;
    const Query *query = opaque;
    for (const Option *const *table = query->tables; *table; table++)
        for (const Option *option = *table; option->name; option++)
            if (strcmp(option->name, key) == 0)
                return parse_value(option, text, query->error) ? MHD_NO : MHD_YES;
    error_set(query->error, SIDEEYE_ERROR_ARGUMENT, "unknown setting '%.40s'", key);
    return MHD_NO;
}

SideeyeStatus http_parse_query(const Exchange *exchange, const Option *const *tables, SideeyeError *error) {
    error->status = SIDEEYE_OK;
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, parse_pair,
                              &(Query){tables, error});
    return error->status;
}

Response *http_response_of(char *data, size_t size) {
    Response *response = data ? MHD_create_response_from_buffer(size, data, MHD_RESPMEM_MUST_FREE) : NULL;
    if (!response)
        free(data);
    return response;
}

Handled http_send(const Exchange *exchange, unsigned code, const char *type, Response *response) {
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    for (int i = 0; i < COUNT_OF(COMMON_HEADERS); i++)
        MHD_add_response_header(response, COMMON_HEADERS[i][0], COMMON_HEADERS[i][1]);
    Handled handled = MHD_queue_response(exchange->connection, code, response);
    MHD_destroy_response(response);
    return handled;
}

Handled http_send_json(const Exchange *exchange, unsigned code, json_t *json) {
    char *text = json_dumps(json, PAGE_JSON_FLAGS);
    json_decref(json);
    return http_send(exchange, code, "application/json", http_response_of(text, text ? strlen(text) : 0));
}

json_t *http_error_json(const char *message) {
    return json_pack("{so}", "error", page_text(message));
}

Handled http_refuse(const Exchange *exchange, unsigned code, const char *format, ...) {
    SideeyeError error;
    va_list arguments;
    va_start(arguments, format);
    error_set_v(&error, SIDEEYE_ERROR_ARGUMENT, format, arguments);
    va_end(arguments);
    return http_send_json(exchange, code, http_error_json(error.message));
}

static unsigned code_of(SideeyeStatus status) {
    switch (status) {
    case SIDEEYE_ERROR_ARGUMENT:
        return MHD_HTTP_BAD_REQUEST;
    case SIDEEYE_ERROR_FORMAT:
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    case SIDEEYE_ERROR_LIMIT:
        return HTTP_TOO_LARGE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

Handled http_fail(const Exchange *exchange, const SideeyeError *error) {
    if (error->status == SIDEEYE_STOPPED)
        return MHD_NO;
    return http_refuse(exchange, code_of(error->status), "%s", error->message);
}
