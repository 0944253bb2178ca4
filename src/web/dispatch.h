/* From libmicrohttpd's callbacks to the routes. The first argument of each is the Site. */
#ifndef SIDEEYE_WEB_DISPATCH_H
#define SIDEEYE_WEB_DISPATCH_H

#include "web/http.h"

Handled dispatch_request(void *site, Connection *connection, const char *path, const char *method,
                         const char *version, const char *data, size_t *size, void **state);
void dispatch_ended(void *site, Connection *connection, void **state, enum MHD_RequestTerminationCode code);

#endif
