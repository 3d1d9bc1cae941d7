#include "app/web/listener.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool describe(listener *l, const char *address) {
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {.six = {0}};
    if (getsockname(l->socket, &bound.any, &(socklen_t){sizeof bound}) != 0)
        return false;
    bool is_six = bound.any.sa_family == AF_INET6;
    uint32_t four = ntohl(bound.four.sin_addr.s_addr);
    l->port = ntohs(is_six ? bound.six.sin6_port : bound.four.sin_port);
    l->is_loopback =
        is_six ? IN6_IS_ADDR_LOOPBACK(&bound.six.sin6_addr) : four >> 24 == IN_LOOPBACKNET;
    if (is_six ? IN6_IS_ADDR_UNSPECIFIED(&bound.six.sin6_addr) : four == INADDR_ANY)
        return gethostname(l->host, sizeof l->host) == 0;
    snprintf(l->host, sizeof l->host, strchr(address, ':') ? "[%s]" : "%s", address);
    return true;
}

bool listener_open(listener *l, const char *address, uint32_t port, failure *why) {
    char service[16];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo *found;
    int error =
        getaddrinfo(address, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error)
        return FAIL(why, STATUS_USAGE, "--listen %s: %s", address, gai_strerror(error));
    l->socket = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool ok = l->socket >= 0 &&
              setsockopt(l->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              setsockopt(l->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
              bind(l->socket, found->ai_addr, found->ai_addrlen) == 0 &&
              listen(l->socket, SOMAXCONN) == 0 && describe(l, address);
    error = errno;
    freeaddrinfo(found);
    if (!ok && l->socket >= 0)
        close(l->socket);
    return ok || FAIL(why, STATUS_DEVICE, "cannot listen on %s, port %u: %s%s", address, port,
                      strerror(error),
                      error == EADDRINUSE || error == EACCES ? "; port 0 takes a free one" : "");
}

int listener_accept(const listener *l) {
    return accept4(l->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}
