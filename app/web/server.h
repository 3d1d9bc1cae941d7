// Connections, and the WebSocket of the one page that is in charge. A page that connects takes over
// from the last. Nothing happens but within server_wait, so there is no thread and no lock.
#pragma once

#include <jansson.h>
#include <libwebsockets.h>

#include "app/web/limits.h"
#include "app/web/site.h"

// As page/link.js knows them.
typedef enum farewell {
    FAREWELL_BAD_MESSAGE = LWS_CLOSE_STATUS_POLICY_VIOLATION,
    FAREWELL_TOO_LARGE = LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
    FAREWELL_COME_AGAIN = LWS_CLOSE_STATUS_UNEXPECTED_CONDITION,
    FAREWELL_TAKEN_OVER = 4000,
    FAREWELL_ENDED = 4001
} farewell;

typedef struct server_hooks {
    void (*page_changed)(void); // one has come or gone
    // A failure closes that connection.
    bool (*take_message)(const char *bytes, size_t size, failure *why);
} server_hooks;

typedef struct guest {
    struct lws *connection; // NULL in a vacant place
    uint64_t arrival;
    bool is_admitted;
    exchange http;
    tab tab;
    farewell leaving; // or 0
    char last_words[120];
} guest;

typedef struct outgoing {
    unsigned char *buffer; // with LWS_PRE bytes before the message
    size_t size;
    bool is_binary;
} outgoing;

typedef struct server {
    server_hooks hooks;
    listener place;
    site site;
    struct lws_context *context;
    lws_sorted_usec_list_t alarm;
    guest guests[MOST_CONNECTIONS];
    uint64_t arrivals;
    int parted; // the socket that last had a farewell, if above 0

    guest *page; // or NULL
    ARRAY(outgoing) outbox;
    size_t received;
    char inbox[MOST_MESSAGE_BYTES];
} server;

// `s` starts zeroed, and must not move. Close it after a failure too.
bool server_open(server *s, const char *address, uint32_t port, server_hooks hooks, failure *why);
void server_close(server *s);

// Does what the network has for it, after waiting up to `seconds` for something.
void server_wait(server *s, double seconds);
// Ends that wait. Any thread may call it.
void server_wake(server *s);

// Room for a message to the page, to be filled before the next wait. NULL if there is no page or no
// memory.
char *server_queue(server *s, size_t size, bool is_binary);
// Sends a note as text, and releases it.
void server_tell(server *s, json_t *note);
void server_dismiss_page(server *s, farewell code, const char *reason);
