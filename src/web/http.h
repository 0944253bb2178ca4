/* One request and its reply. Each connection has a thread of its own, so a handler may wait. */
#ifndef SIDEEYE_WEB_HTTP_H
#define SIDEEYE_WEB_HTTP_H

#include "tool/options.h"
#include "web/engine.h"
#include "web/uploads.h"

#include <jansson.h>
#include <microhttpd.h>
#include <stdatomic.h>

enum {
    SILENCE_SECONDS = 30, /* after which a client is dropped */
    HTTP_TOO_LARGE = 413, /* libmicrohttpd has changed its name for this */
};

typedef struct MHD_Connection Connection;
typedef struct MHD_Response Response;
typedef enum MHD_Result Handled;

/* What all requests share. */
typedef struct {
    const char *host_name; /* may be NULL */
    Engine *engine;
    Uploads uploads;
    pthread_mutex_t codec_lock; /* uploads are decoded one at a time, which bounds the memory that it takes */
    atomic_size_t arriving_bytes;
    atomic_int studies;
} Site;

typedef struct {
    Site *site;
    Connection *connection;
    const char *path;
    Key visitor;
    char *body;
    size_t body_bytes, expected_bytes;
} Exchange;

/* NULL if it was not sent. */
const char *http_header(const Exchange *exchange, const char *name);

bool http_is_connected(Connection *connection);

/* engine_run, with the client's time limit lifted while it is the one that waits. */
SideeyeStatus http_render(const Exchange *exchange, const Task *task, SideeyeError *error);

/* Parses the query as a command line: "seed=3" is --seed 3. `tables` is as for options_parse. */
SideeyeStatus http_parse_query(const Exchange *exchange, const Option *const *tables, SideeyeError *error);

/* Each takes over what it sends, which may be NULL if memory ran out. */
Handled http_send(const Exchange *exchange, unsigned code, const char *type, Response *response);
Handled http_send_json(const Exchange *exchange, unsigned code, json_t *json);

/* Takes over `data`. */
Response *http_response_of(char *data, size_t size);

/* Both send {"error": MESSAGE}. */
__attribute__((format(printf, 3, 4))) Handled http_refuse(const Exchange *exchange, unsigned code,
                                                          const char *format, ...);
Handled http_fail(const Exchange *exchange, const SideeyeError *error);

json_t *http_error_json(const char *message);

#endif
