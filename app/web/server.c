#include "app/web/server.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "scene/util/clock.h"
#include "scene/util/encoding.h"

#define PARTING_SECONDS 0.5

enum {
    READ_BYTES = 256 << 10,
    WRITE_BYTES = 16 << 20 // so that a frame reaches the kernel at once
};

static server *server_of(struct lws *connection) {
    return lws_context_user(lws_get_context(connection));
}

static guest *find_guest(server *s, const struct lws *connection) {
    for (guest *g = s->guests; g < s->guests + MOST_CONNECTIONS; g++)
        if (g->connection == connection)
            return g;
    return NULL;
}

// So that strangers cannot keep the user out by holding connections open.
static void drop_oldest_stranger(server *s) {
    guest *oldest = NULL;
    for (guest *g = s->guests; g < s->guests + MOST_CONNECTIONS; g++)
        if (!g->is_admitted && (!oldest || g->arrival < oldest->arrival))
            oldest = g;
    if (oldest)
        lws_set_timeout(oldest->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

static void accept_guest(server *s, struct lws_vhost *host) {
    int accepted = listener_accept(&s->place);
    if (accepted < 0)
        return;
    if (!find_guest(s, NULL))
        drop_oldest_stranger(s);
    guest *vacant = find_guest(s, NULL);
    if (vacant)
        *vacant = (guest){lws_adopt_socket_vhost(host, accepted), .arrival = s->arrivals++};
    else
        close(accepted);
}

static void change_page(server *s, guest *page) {
    while (s->outbox.count)
        free(s->outbox.items[--s->outbox.count].buffer);
    s->received = 0;
    s->page = page;
    s->hooks.page_changed();
}

static void dismiss(guest *g, farewell code, const char *reason) {
    g->leaving = code;
    utf8_copy_into(g->last_words, reason, sizeof g->last_words);
    lws_callback_on_writable(g->connection);
    lws_set_timeout(g->connection, PENDING_TIMEOUT_CLOSE_SEND,
                    SILENT_SECONDS); // its link may be dead
}

void server_dismiss_page(server *s, farewell code, const char *reason) {
    if (!s->page)
        return;
    dismiss(s->page, code, reason);
    change_page(s, NULL);
}

// A forgotten tab whose link comes back must not take over from the one in use.
static void welcome_page(server *s, guest *g) {
    if (s->page && g->tab.is_retry && g->tab.number != s->page->tab.number) {
        dismiss(g, FAREWELL_TAKEN_OVER, "");
        return;
    }
    server_dismiss_page(s, FAREWELL_TAKEN_OVER, "");
    change_page(s, g);
}

static void receive(server *s, const void *bytes, size_t size) {
    struct lws *connection = s->page->connection;
    failure why;
    if (size > sizeof s->inbox - s->received) {
        server_dismiss_page(s, FAREWELL_TOO_LARGE, "a message is too large");
        return;
    }
    if (size)
        memcpy(s->inbox + s->received, bytes, size);
    s->received += size;
    if (!lws_is_final_fragment(connection))
        return;
    size_t whole = s->received;
    s->received = 0;
    if (!s->hooks.take_message(s->inbox, whole, &why))
        server_dismiss_page(s, FAREWELL_BAD_MESSAGE, why.message);
}

// libwebsockets closes the socket as soon as it has written a farewell. Whatever the page then sent
// would reset the connection, and take with it what the page had yet to get.
static void hold_open(server *s, struct lws *connection) {
    if (s->parted > 0)
        close(s->parted);
    s->parted = fcntl(lws_get_socket_fd(connection), F_DUPFD_CLOEXEC, 1);
}

static bool write_next(server *s, guest *g) {
    if (g->leaving) {
        hold_open(s, g->connection);
        lws_close_reason(g->connection, (enum lws_close_status)g->leaving,
                         (unsigned char *)g->last_words, strlen(g->last_words));
        return false;
    }
    int written = 0;
    while (s->outbox.count && written >= 0 && !lws_send_pipe_choked(g->connection)) {
        outgoing next = s->outbox.items[0];
        memmove(s->outbox.items, s->outbox.items + 1, --s->outbox.count * sizeof next);
        written = lws_write(g->connection, next.buffer + LWS_PRE, next.size,
                            next.is_binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT);
        free(next.buffer);
    }
    if (s->outbox.count)
        lws_callback_on_writable(g->connection);
    return written >= 0;
}

// False closes the connection.
static bool serve_guest(server *s, guest *g, enum lws_callback_reasons reason, const void *in,
                        size_t size) {
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        g->is_admitted = !g->is_admitted && site_admits(&s->site, g->connection);
        return g->is_admitted && site_take_request(&s->site, g->connection, &g->http, in);
    case LWS_CALLBACK_HTTP_BODY:
        site_take_body(&g->http, in, size);
        return true;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        return site_end_body(g->connection, &g->http);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return site_send_more(g->connection, &g->http);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        g->tab = site_read_tab(g->connection);
        return g->is_admitted =
                   site_admits(&s->site, g->connection) && strcasecmp(in, "websocket") == 0;
    case LWS_CALLBACK_ESTABLISHED:
        if (g->is_admitted)
            welcome_page(s, g);
        return g->is_admitted;
    case LWS_CALLBACK_RECEIVE:
        if (g == s->page)
            receive(s, in, size);
        return true;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return (g != s->page && !g->leaving) || write_next(s, g);
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        if (g == s->page)
            change_page(s, NULL);
        exchange_free(&g->http);
        if (reason == LWS_CALLBACK_WSI_DESTROY)
            *g = (guest){0};
        return true;
    default:
        return true;
    }
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *own, void *in,
                    size_t size) {
    (void)own;
    server *s = connection ? server_of(connection) : NULL;
    if (s && reason == LWS_CALLBACK_RAW_RX_FILE)
        accept_guest(s, lws_get_vhost(connection));
    guest *g = s ? find_guest(s, connection) : NULL;
    return !g || serve_guest(s, g, reason, in, size) ? 0 : -1;
}

bool server_open(server *s, const char *address, uint32_t port, server_hooks hooks, failure *why) {
    static const struct lws_protocols protocols[] = {
        {"raysmith", on_event, .rx_buffer_size = MOST_MESSAGE_BYTES, .tx_packet_size = WRITE_BYTES},
        {0}};
    const struct lws_context_creation_info wanted = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                                     .protocols = protocols,
                                                     .user = s,
                                                     .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
                                                     .fd_limit_per_thread = 2 * MOST_CONNECTIONS,
                                                     .max_http_header_data = MOST_HEADER_BYTES,
                                                     .pt_serv_buf_size = READ_BYTES,
                                                     .timeout_secs = SILENT_SECONDS,
                                                     .timeout_secs_ah_idle = SILENT_SECONDS};
    s->hooks = hooks;
    if (!access_make_rules(&s->site.rules, &s->place, why) ||
        !listener_open(&s->place, address, port, why))
        return false;
    lws_set_log_level(0, NULL);
    s->context = lws_create_context(&wanted);
    struct lws_vhost *host = s->context ? lws_create_vhost(s->context, &wanted) : NULL;
    return (host && lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC,
                                               (lws_sock_file_fd_type){.filefd = s->place.socket},
                                               protocols[0].name, NULL)) ||
           FAIL(why, STATUS_DEVICE, "libwebsockets cannot start");
}

static void close_once_page_has(int socket, double deadline) {
    char unwanted[4096];
    while (clock_seconds() < deadline)
        if (poll(&(struct pollfd){socket, POLLIN, 0}, 1, 50) > 0 &&
            read(socket, unwanted, sizeof unwanted) <= 0)
            break;
    close(socket);
}

void server_close(server *s) {
    if (!s->context)
        return;
    const guest *last = s->page;
    server_dismiss_page(s, FAREWELL_ENDED, "");
    double end = clock_seconds() + PARTING_SECONDS;
    while (last && last->leaving && clock_seconds() < end)
        server_wait(s, 0.05);
    if (s->parted > 0)
        close_once_page_has(s->parted, end);
    lws_context_destroy(s->context);
    ARRAY_FREE(s->outbox);
    downloads_free(&s->site.offers);
}

void server_wake(server *s) {
    lws_cancel_service(s->context);
}

static void ring(lws_sorted_usec_list_t *alarm) {
    server_wake(lws_container_of(alarm, server, alarm));
}

// libwebsockets waits for as long as it has nothing to do, and takes no limit but an alarm. It
// rounds the time down to milliseconds, so the rest would be spent spinning.
void server_wait(server *s, double seconds) {
    if (seconds > 0)
        lws_sul_schedule(s->context, 0, &s->alarm, ring,
                         (lws_usec_t)(seconds * 1e6) + LWS_US_PER_MS);
    lws_service(s->context, seconds > 0 ? 0 : -1);
    lws_sul_cancel(&s->alarm);
}

char *server_queue(server *s, size_t size, bool is_binary) {
    outgoing added = {s->page ? malloc(LWS_PRE + size) : NULL, size, is_binary};
    if (!added.buffer || !ARRAY_PUSH(s->outbox, added)) {
        free(added.buffer);
        return NULL;
    }
    lws_callback_on_writable(s->page->connection);
    return (char *)added.buffer + LWS_PRE;
}

void server_tell(server *s, json_t *note) {
    size_t size = json_dumpb(note, NULL, 0, JSON_COMPACT);
    char *room = size ? server_queue(s, size, false) : NULL;
    if (room)
        json_dumpb(note, room, size, JSON_COMPACT);
    json_decref(note);
}
