#ifndef SIDEEYE_WEB_SERVER_H
#define SIDEEYE_WEB_SERVER_H

#include "tool/report.h"

typedef struct {
    SideeyeSettings settings;
    const char *address;
    int port;
    const char *host_name; /* may be NULL */
} ServerOptions;

/* Prints its address and serves until the program is ended. Returns only after reporting a failure. */
Exit server_run(const ServerOptions *options);

#endif
