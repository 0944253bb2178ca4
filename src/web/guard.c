#include "web/guard.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

enum { MAX_HOST_BYTES = 255 };

/* The name in "name", "name:80" or "[::1]:80". The port may be any, since tunnels change it. */
static bool name_in(const char *host, char name[MAX_HOST_BYTES + 1]) {
    bool is_bracketed = *host == '[';
    host += is_bracketed;
    size_t length = strcspn(host, is_bracketed ? "]" : ":");
    if (length > MAX_HOST_BYTES || (is_bracketed && !host[length]))
        return false;
    memcpy(name, host, length);
    name[length] = 0;
    const char *port = host + length + is_bracketed;
    return !*port || (*port == ':' && port[1 + strspn(port + 1, "0123456789")] == 0);
}

static bool is_own_address(const Exchange *exchange, const char *name) {
    int socket = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } own;
    if (getsockname(socket, &own.any, &(socklen_t){sizeof own}) != 0)
        return false;
    char text[INET6_ADDRSTRLEN];
    const void *address = own.any.sa_family == AF_INET ? (const void *)&own.v4.sin_addr : &own.v6.sin6_addr;
    return inet_ntop(own.any.sa_family, address, text, sizeof text) && strcasecmp(name, text) == 0;
}

/* Any other name could be a stranger's that has been pointed at this machine. */
static bool is_own_host(const Exchange *exchange, const char *host) {
    char name[MAX_HOST_BYTES + 1];
    const char *given = exchange->site->host_name;
    return host && name_in(host, name) &&
           (strcasecmp(name, "localhost") == 0 || strcmp(name, "127.0.0.1") == 0 ||
            (given && strcasecmp(name, given) == 0) || is_own_address(exchange, name));
}

static bool is_origin_of(const char *origin, const char *scheme, const char *host) {
    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0;
}

const char *guard_objection(Exchange *exchange, bool is_api) {
    static const char OTHER_ORIGIN[] = "requests from other sites are refused";
    const char *host = http_header(exchange, MHD_HTTP_HEADER_HOST);
    if (!is_own_host(exchange, host))
        return "this server does not go by that name: use the address that it printed, or start it with "
               "--host-name";
    const char *origin = http_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    if (origin && !is_origin_of(origin, "http://", host) && !is_origin_of(origin, "https://", host))
        return OTHER_ORIGIN;
    if (!is_api)
        return NULL;
    const char *site = http_header(exchange, "Sec-Fetch-Site");
    if (site && strcmp(site, "same-origin") != 0)
        return OTHER_ORIGIN;
    // Another site cannot add a header without a preflight request, and none is ever granted.
    const char *key = http_header(exchange, "Sideeye-Visitor");
    if (!key || strlen(key) != KEY_DIGITS || strspn(key, "0123456789abcdef") != KEY_DIGITS)
        return "a request needs the header Sideeye-Visitor, with 32 random hexadecimal digits";
    memcpy(exchange->visitor.digits, key, KEY_DIGITS);
    return NULL;
}
