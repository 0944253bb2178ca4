#include "web/server.h"

#include "web/dispatch.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MAX_CONNECTIONS = 128,
    CONNECTION_BYTES = 128 << 10,
    THREAD_STACK_BYTES = 8 << 20,
    EXPIRY_CHECK_SECONDS = 60,
    PORT_BYTES = 8
};

static Exit listen_at(const ServerOptions *options, const struct addrinfo *address, int *listener) {
    *listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const int on = 1;
    if (*listener >= 0 && setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        (address->ai_family != AF_INET6 ||
         setsockopt(*listener, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on) == 0) &&
        bind(*listener, address->ai_addr, address->ai_addrlen) == 0 && listen(*listener, SOMAXCONN) == 0)
        return EXIT_DONE;
    if (errno == EADDRINUSE)
        return report_exit(EXIT_FAILED,
                           "port %d is taken, perhaps by another " PROGRAM " serve: choose one with --port",
                           options->port);
    return report_errno(options->address);
}

static Exit open_listener(const ServerOptions *options, int *listener) {
    char port[PORT_BYTES];
    snprintf(port, sizeof port, "%d", options->port);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *address = NULL;
    if (getaddrinfo(options->address, port, &hints, &address) != 0)
        return report_exit(EXIT_USAGE, "--listen '%s': expected a numeric address, such as 127.0.0.1",
                           options->address);
    Exit status = listen_at(options, address, listener);
    freeaddrinfo(address);
    return status;
}

static void announce(int listener, const char *host_name) {
    struct sockaddr_storage own;
    socklen_t size = sizeof own;
    char address[INET6_ADDRSTRLEN] = "";
    char port[PORT_BYTES] = "";
    getsockname(listener, (struct sockaddr *)&own, &size);
    getnameinfo((struct sockaddr *)&own, size, address, sizeof address, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    if (strncmp(address, "127.", 4) != 0 && strcmp(address, "::1") != 0)
        report("anyone who can reach this machine can use the tool, and pictures travel unencrypted");
    bool is_any = strcmp(address, "0.0.0.0") == 0 || strcmp(address, "::") == 0;
    const char *host = is_any ? "localhost" : address;
    if (host_name)
        report("it also answers as http://%s:%s/", host_name, port);
    report("open this address in a browser; Ctrl-C stops the server");
    printf(strchr(host, ':') ? "http://[%s]:%s/\n" : "http://%s:%s/\n", host, port);
    fflush(stdout);
}

static Exit serve(Site *site, int listener) {
    // Drivers compile kernels on the calling thread, which takes more stack than some systems give.
    if (!MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL,
                          NULL, dispatch_request, site, MHD_OPTION_LISTEN_SOCKET, listener,
                          MHD_OPTION_NOTIFY_COMPLETED, dispatch_ended, site, MHD_OPTION_CONNECTION_LIMIT,
                          (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                          (size_t)CONNECTION_BYTES, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_SECONDS,
                          MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_BYTES, MHD_OPTION_END))
        return report_exit(EXIT_FAILED, "libmicrohttpd could not start");
    announce(listener, site->host_name);
    for (;;) {
        sleep(EXPIRY_CHECK_SECONDS);
        uploads_expire(&site->uploads);
    }
}

Exit server_run(const ServerOptions *options) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1); // or each connection's thread keeps the memory of a picture or two
#endif
    Site site = {.host_name = options->host_name,
                 .uploads.lock = PTHREAD_MUTEX_INITIALIZER,
                 .codec_lock = PTHREAD_MUTEX_INITIALIZER};
    int listener = -1;
    SideeyeError error;
    Exit status = open_listener(options, &listener);
    if (!status && engine_open(&options->settings, &site.engine, &error))
        status = report_error(&error);
    if (!status) {
        status = serve(&site, listener);
        engine_close(&site.engine);
    }
    if (listener >= 0)
        close(listener);
    return status;
}
