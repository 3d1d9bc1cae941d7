// The server's HTTP: the page, uploads and downloads. A connection carries one request.
#pragma once

#include "app/web/access.h"
#include "app/web/downloads.h"
#include "app/web/uploads.h"

struct lws;

typedef struct site {
    access_rules rules;
    uploads taken;
    downloads offers;
} site;

// Zeroed, it has not begun.
typedef struct exchange {
    file_set upload;
    FILE *body;
    int download;
    uint64_t size, sent; // of the download, which is open unless its size is 0
} exchange;

// If not, it has been told why.
bool site_admits(const site *s, struct lws *connection);

typedef struct tab {
    uint32_t number; // that the page drew for itself
    bool is_retry;   // it connects unasked, after losing its link
} tab;

// From the request for a WebSocket.
tab site_read_tab(struct lws *connection);

// These are false once the connection is to be closed. The request must have been admitted.
bool site_take_request(site *s, struct lws *connection, exchange *x, const char *path);
void site_take_body(exchange *x, const void *bytes, size_t size);
bool site_end_body(struct lws *connection, exchange *x);
bool site_send_more(struct lws *connection, exchange *x);

// Drops an upload that is not whole.
void exchange_free(exchange *x);
