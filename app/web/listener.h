// The socket that browsers connect to.
#pragma once

#include <netdb.h>
#include <stdint.h>

#include "device/data/failure.h"

typedef struct listener {
    int socket;
    uint32_t port;
    bool is_loopback;
    char host[NI_MAXHOST + 2]; // as a link should have it
} listener;

// `address` is a name or a number. A port of 0 takes a free one.
bool listener_open(listener *l, const char *address, uint32_t port, failure *why);
// A new connection, or -1 if none waits.
int listener_accept(const listener *l);
