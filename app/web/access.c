#include "app/web/access.h"

#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "scene/util/array.h"

bool access_make_rules(access_rules *rules, const listener *place, failure *why) {
    uint64_t secret[2];
    if (getentropy(secret, sizeof secret) != 0)
        return FAIL(why, STATUS_DEVICE, "cannot make a token: %s", strerror(errno));
    snprintf(rules->token, sizeof rules->token, "%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
    rules->place = place;
    return true;
}

static bool is_address(char *name) {
    struct in6_addr number;
    size_t length = strlen(name);
    if (name[0] != '[' || name[length - 1] != ']')
        return inet_pton(AF_INET, name, &number) == 1;
    name[length - 1] = '\0';
    return inet_pton(AF_INET6, name + 1, &number) == 1;
}

// A stranger's name may have been pointed at this machine, to make their page its neighbour. The
// port is free, since a tunnel's near end may have any.
static bool is_own_host(const listener *place, const char *host) {
    char name[sizeof place->host];
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    snprintf(name, sizeof name, "%.*s", (int)(has_port ? (size_t)(colon - host) : strlen(host)),
             host);
    const char *own[] = {"localhost", "127.0.0.1", "[::1]", place->host};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (strcasecmp(name, own[i]) == 0)
            return true;
    return !place->is_loopback && is_address(name);
}

// Browsers name the page that opens a WebSocket or uploads. Other clients have no page.
static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return !origin[0] || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                          strcasecmp(origin + strlen(scheme), host) == 0);
}

const char *access_refusal(const access_rules *rules, const char *host, const char *origin,
                           const char *token) {
    if (!is_own_host(rules->place, host))
        return "The viewer does not answer to that host name. Use the address that it printed.";
    if (!is_own_origin(origin, host))
        return "The viewer takes no requests from other pages.";
    if (strlen(token) != TOKEN_LENGTH ||
        lws_timingsafe_bcmp(token, rules->token, TOKEN_LENGTH) != 0)
        return "The token is missing or wrong. Use the whole address that the viewer printed; "
               "each start makes a new one.";
    return NULL;
}
