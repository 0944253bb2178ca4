#include "web/dispatch.h"

#include "base/numbers.h"
#include "tool/memory.h"
#include "web/guard.h"
#include "web/routes.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ARRIVING_MB = 128 };

static const char API[] = "/api/";

static const struct {
    const char *method, *name;
    Route *route;
} ROUTES[] = {
    {"GET", "tool", route_tool},        {"POST", "picture", route_upload},
    {"GET", "picture", route_original}, {"DELETE", "picture", route_remove},
    {"GET", "view", route_view},        {"GET", "compare", route_compare},
    {"GET", "logos", route_logos},
};

static bool is_api(const char *path) {
    return strncmp(path, API, strlen(API)) == 0;
}

static Route *route_for(const char *method, const char *path) {
    if (!is_api(path))
        return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 ? route_file : NULL;
    for (int i = 0; i < COUNT_OF(ROUTES); i++)
        if (strcmp(method, ROUTES[i].method) == 0 && strcmp(path + strlen(API), ROUTES[i].name) == 0)
            return ROUTES[i].route;
    return NULL;
}

static Handled reserve_body(Exchange *exchange, size_t bytes) {
    Site *site = exchange->site;
    if (bytes > (size_t)MAX_UPLOAD_MB * MB)
        return http_refuse(exchange, HTTP_TOO_LARGE, "the file is past the limit of %d MB", MAX_UPLOAD_MB);
    if (atomic_fetch_add(&site->arriving_bytes, bytes) + bytes <= (size_t)MAX_ARRIVING_MB * MB)
        exchange->body = malloc(bytes + 1);
    if (exchange->body) {
        exchange->expected_bytes = bytes;
        return MHD_YES;
    }
    site->arriving_bytes -= bytes;
    return http_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                       "too many uploads are arriving: try again in a moment");
}

/* With the headers alone, so that a refusal comes before any of the body is read. */
static Handled admit(Exchange *exchange, Route *route) {
    const char *objection = guard_objection(exchange, is_api(exchange->path));
    if (objection)
        return http_refuse(exchange, MHD_HTTP_FORBIDDEN, "%s", objection);
    if (!route)
        return http_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such request");
    if (http_header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return http_refuse(exchange, MHD_HTTP_LENGTH_REQUIRED, "an upload must state its length");
    const char *length = http_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    size_t bytes = length ? strtoull(length, NULL, 10) : 0;
    if (route == route_upload)
        return reserve_body(exchange, bytes);
    return bytes ? http_refuse(exchange, MHD_HTTP_BAD_REQUEST, "this request takes no body") : MHD_YES;
}

Handled dispatch_request(void *site, Connection *connection, const char *path, const char *method,
                         const char *version, const char *data, size_t *size, void **state) {
    (void)version;
    Exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = allocate_zeroed(1, sizeof *exchange);
        *exchange = (Exchange){.site = site, .connection = connection, .path = path};
        return admit(exchange, route_for(method, path));
    }
    if (!*size)
        return route_for(method, path)(exchange);
    if (*size > exchange->expected_bytes - exchange->body_bytes)
        return MHD_NO;
    memcpy(exchange->body + exchange->body_bytes, data, *size);
    exchange->body_bytes += *size;
    *size = 0;
    return MHD_YES;
}

void dispatch_ended(void *site, Connection *connection, void **state, enum MHD_RequestTerminationCode code) {
    (void)connection;
    (void)code;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    ((Site *)site)->arriving_bytes -= exchange->expected_bytes;
    free(exchange->body);
    free(exchange);
    *state = NULL;
}
