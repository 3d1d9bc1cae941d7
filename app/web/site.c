#include "app/web/site.h"

#include <inttypes.h>
#include <libwebsockets.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/web/limits.h"
#include "app/web/page.h"
#include "scene/util/text.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

// The page may load nothing from elsewhere, and its address, which holds the token, goes nowhere.
#define GUARDS                                                                                     \
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "           \
    "connect-src 'self'; img-src data:\r\n"                                                        \
    "Referrer-Policy: same-origin\r\n"                                                             \
    "X-Content-Type-Options: nosniff\r\n"                                                          \
    "Cache-Control: no-store\r\n"

enum {
    PIECE_BYTES = 64 << 10
};

// libwebsockets writes its own framing in front of what it is given.
typedef struct piece {
    unsigned char room[LWS_PRE];
    char bytes[PIECE_BYTES];
} piece;

static bool send_piece(struct lws *connection, piece *p, size_t size) {
    return lws_write(connection, (unsigned char *)p->bytes, size, LWS_WRITE_HTTP) >= (int)size;
}

static size_t print_head(piece *p, int status, const char *type, uint64_t size) {
    return (size_t)snprintf(p->bytes, sizeof p->bytes,
                            "HTTP/1.1 %d \r\nContent-Type: %s\r\nContent-Length: %" PRIu64
                            "\r\n" GUARDS "Connection: close\r\n\r\n",
                            status, type, size);
}

// Gives false, as nothing more is to come.
static bool answer(struct lws *connection, int status, const char *type, const char *text) {
    piece p;
    size_t head = print_head(&p, status, type, strlen(text));
    snprintf(p.bytes + head, sizeof p.bytes - head, "%s", text);
    send_piece(connection, &p, strlen(p.bytes));
    return false;
}

static bool answer_failure(struct lws *connection, const failure *why) {
    int status = why->kind == FAILURE_TOO_LARGE ? HTTP_STATUS_REQ_ENTITY_TOO_LARGE
                 : why->status == STATUS_USAGE  ? HTTP_STATUS_BAD_REQUEST
                                                : HTTP_STATUS_INTERNAL_SERVER_ERROR;
    return answer(connection, status, PLAIN_TEXT, why->message);
}

// Any that a request can hold fits, so none is cut short or taken for a missing one.
typedef struct request_text {
    char text[MOST_HEADER_BYTES + 1];
} request_text;

static request_text header(struct lws *connection, enum lws_token_indexes name) {
    request_text value = {""};
    if (lws_hdr_copy(connection, value.text, sizeof value.text, name) < 0)
        strcpy(value.text, "?");
    return value;
}

static request_text argument(struct lws *connection, const char *name) {
    request_text value;
    size_t length = strlen(name);
    for (int i = 0; lws_hdr_copy_fragment(connection, value.text, sizeof value.text,
                                          WSI_TOKEN_HTTP_URI_ARGS, i) >= 0;
         i++)
        if (strncmp(value.text, name, length) == 0 && value.text[length] == '=') {
            memmove(value.text, value.text + length + 1, strlen(value.text) - length);
            return value;
        }
    return (request_text){""};
}

bool site_admits(const site *s, struct lws *connection) {
    const char *refusal = access_refusal(&s->rules, header(connection, WSI_TOKEN_HOST).text,
                                         header(connection, WSI_TOKEN_ORIGIN).text,
                                         argument(connection, "token").text);
    return !refusal || answer(connection, HTTP_STATUS_FORBIDDEN, PLAIN_TEXT, refusal);
}

tab site_read_tab(struct lws *connection) {
    return (tab){(uint32_t)strtoul(argument(connection, "tab").text, NULL, 10),
                 argument(connection, "retry").text[0] == '1'};
}

static bool send_page_file(const site *s, struct lws *connection, const page_file *file) {
    static const char mark[] = "{token}";
    char text[PIECE_BYTES / 2];
    int length = 0;
    const char *rest = file->text;
    for (const char *found; (found = strstr(rest, mark)); rest = found + strlen(mark))
        length += snprintf(text + length, sizeof text - (size_t)length, "%.*s%s",
                           (int)(found - rest), rest, s->rules.token);
    snprintf(text + length, sizeof text - (size_t)length, "%s", rest);
    return answer(connection, HTTP_STATUS_OK, file->type, text);
}

static bool begin_upload(site *s, struct lws *connection, exchange *x) {
    request_text length = header(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    if (!length.text[0] || length.text[strspn(length.text, "0123456789")])
        return answer(connection, HTTP_STATUS_LENGTH_REQUIRED, PLAIN_TEXT,
                      "an upload must give its length");
    failure why = {0};
    uint64_t size = strtoull(length.text, NULL, 10);
    x->body = uploads_begin(&s->taken, argument(connection, "name").text, size, &x->upload, &why);
    if (!x->body)
        return answer_failure(connection, &why);
    return size || site_end_body(connection, x);
}

void site_take_body(exchange *x, const void *bytes, size_t size) {
    if (x->body)
        fwrite(bytes, 1, size, x->body); // finishing tells of any failure
}

bool site_end_body(struct lws *connection, exchange *x) {
    failure why = {0};
    if (!x->body)
        return x->size;
    x->body = NULL;
    return file_set_finish(&x->upload, true, &why)
               ? answer(connection, HTTP_STATUS_OK, PLAIN_TEXT, "")
               : answer_failure(connection, &why);
}

static bool begin_download(const site *s, struct lws *connection, exchange *x) {
    uint32_t number;
    failure why;
    struct stat about = {0};
    if (!parse_count(argument(connection, "number").text, 0, UINT32_MAX, &number, &why) ||
        (x->download = downloads_open(&s->offers, number)) < 0)
        return answer(connection, HTTP_STATUS_NOT_FOUND, PLAIN_TEXT, "No such file was offered.");
    fstat(x->download, &about);
    if (!(x->size = (uint64_t)about.st_size))
        close(x->download);
    piece p;
    lws_callback_on_writable(connection);
    return send_piece(connection, &p,
                      print_head(&p, HTTP_STATUS_OK, "application/octet-stream", x->size)) &&
           x->size;
}

bool site_send_more(struct lws *connection, exchange *x) {
    if (!x->size)
        return true;
    piece p;
    uint64_t left = x->size - x->sent;
    ssize_t size =
        pread(x->download, p.bytes, left < PIECE_BYTES ? left : PIECE_BYTES, (off_t)x->sent);
    if (size <= 0)
        return false;
    x->sent += (uint64_t)size;
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, SILENT_SECONDS);
    lws_callback_on_writable(connection);
    return send_piece(connection, &p, (size_t)size);
}

bool site_take_request(site *s, struct lws *connection, exchange *x, const char *path) {
    bool gets = lws_hdr_total_length(connection, WSI_TOKEN_GET_URI);
    const page_file *file = page_find(path);
    if (gets && file)
        return send_page_file(s, connection, file);
    if (gets && strcmp(path, "/download") == 0)
        return begin_download(s, connection, x);
    if (lws_hdr_total_length(connection, WSI_TOKEN_POST_URI) && strcmp(path, "/upload") == 0)
        return begin_upload(s, connection, x);
    return answer(connection, HTTP_STATUS_NOT_FOUND, PLAIN_TEXT, "There is no such page.");
}

void exchange_free(exchange *x) {
    failure unwanted;
    file_set_finish(&x->upload, false, &unwanted);
    if (x->size)
        close(x->download);
    *x = (exchange){0};
}
