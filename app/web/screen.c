// A browser as the viewer's screen: starting and ending, and its input.
#include <math.h>
#include <pwd.h>
#include <signal.h>
#include <unistd.h>

#include "app/console/report.h"
#include "app/console/stop_signal.h"
#include "app/web/send_file.h"
#include "app/web/web.h"
#include "scene/util/clock.h"

#define ORPHAN_SECONDS 3600.0 // with no terminal and no page, before it ends

web_screen web;
static volatile sig_atomic_t has_lost_terminal;

static void note_hang_up(int number) {
    has_lost_terminal = number;
}

static void page_changed(void) {
    web.page_left_at = clock_seconds();
    web.page_has_size = false;
    web.events.mark = 0;
    events_release_all(&web.events);
    stream_restart(&web.stream);
}

static bool keep_clipboard(const char *text, failure *why) {
    free(web.clipboard);
    return (web.clipboard = strdup(text)) || FAIL_OUT_OF_MEMORY(why);
}

static bool drop_upload(void *context, const char *path, failure *why) {
    const message *m = context;
    return events_drop_file(&web.events, path, (SDL_Point){(int)m->numbers[0], (int)m->numbers[1]},
                            why);
}

static bool act_on(message *m, failure *why) {
    const double *numbers = m->numbers;
    web.events.mark += m->kind != MESSAGE_SHOWN;
    switch (m->kind) {
    case MESSAGE_SHOWN:
        return gauge_note_shown(&web.stream.gauge, (uint32_t)numbers[0], clock_seconds()) ||
               FAIL(why, STATUS_INPUT, "shown: that is not the next frame");
    case MESSAGE_SIZE:
        web.shape.size = (ui_point){(float)floor(numbers[0]), (float)floor(numbers[1])};
        web.shape.scale = (float)numbers[2];
        web.page_has_size = true;
        return events_push(&web.events, (SDL_Event){.type = SDL_WINDOWEVENT}, why);
    case MESSAGE_CLIPBOARD:
        return keep_clipboard(m->text, why);
    case MESSAGE_DROP:
        return uploads_visit_meant(m->text, drop_upload, m, why);
    default:
        return events_take_message(&web.events, m, why);
    }
}

static bool take_message(const char *bytes, size_t size, failure *why) {
    message m;
    bool ok = message_parse(bytes, size, &m, why) && act_on(&m, why);
    message_free(&m);
    return ok;
}

bool screen_open(const arguments *args, failure *why) {
    const char *address = flag_text(args, "listen");
    uint32_t port = 0;
    web.shape = (screen_shape){{1440, 900}, {1, 1}, 1};
    web.page_left_at = clock_seconds();
    catch_stop_signals();
    // A lost link takes the terminal with it, and the page will want to come back.
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = note_hang_up, .sa_flags = SA_RESTART},
              NULL);
    signal(SIGPIPE, SIG_IGN);
    return flag_count(args, "serve", 0, UINT16_MAX, &port, why) &&
           server_open(&web.server, address ? address : "127.0.0.1", port,
                       (server_hooks){page_changed, take_message}, why);
}

void screen_close(void) {
    server_close(&web.server);
    stream_free(&web.stream);
    events_free(&web.events);
    free(web.clipboard);
}

void screen_show(void) {
    if (web.is_announced)
        return;
    web.is_announced = true;
    const listener *place = &web.server.place;
    const struct passwd *user = getpwuid(getuid());
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, sizeof machine - 1);
    printf("http://%s:%u/?token=%s\n", place->host, place->port, web.server.site.rules.token);
    printf("ssh -N -L %u:%s:%u %s%s%s\n", place->port, place->host, place->port,
           user ? user->pw_name : "", user ? "@" : "", machine);
    fflush(stdout);
    fputs(place->is_loopback ? "raysmith: open that address in a browser. On another machine, run "
                               "that ssh line first\n"
                             : "raysmith: warning: nothing on this link is encrypted, and whoever "
                               "sees its token can "
                               "read and write your files\n",
          stderr);
}

bool screen_is_unseen(void) {
    return false;
}

bool screen_is_minimized(void) {
    return false;
}

screen_shape screen_measure(void) {
    return web.shape;
}

void screen_resize(ui_point size) {
    if (!web.page_has_size)
        web.shape.size =
            (ui_point){minf(size.x, 2 * MOST_SCREEN_SIDE), minf(size.y, 2 * MOST_SCREEN_SIDE)};
}

// Gives the time until there may be more to send.
static double send_what_is_due(void) {
    failure why;
    if (!web.page_has_size)
        return INFINITY;
    double pause = stream_seconds_to_wait(&web.stream);
    if (pause <= 0 && !stream_send(&web.stream, &web.server, &why))
        server_dismiss_page(&web.server, FAREWELL_COME_AGAIN, why.message);
    return pause;
}

static bool must_end(void) {
    return stop_signal() || (has_lost_terminal && !web.server.page &&
                             clock_seconds() - web.page_left_at > ORPHAN_SECONDS);
}

bool screen_wait_event(SDL_Event *event, double seconds) {
    double end = clock_seconds() + seconds;
    for (bool has_looked = false; !events_are_waiting(&web.events); has_looked = true) {
        double left = end - clock_seconds();
        if (has_looked && (web.is_woken || left <= 0))
            break;
        double pause = fmin(left, send_what_is_due());
        server_wait(&web.server, web.is_woken ? 0 : pause);
    }
    if (events_pop(&web.events, event)) {
        if (event->type == SDL_MOUSEMOTION)
            web.mouse = (ui_point){(float)event->motion.x, (float)event->motion.y};
        return true;
    }
    *event = (SDL_Event){.type = must_end() && seconds > 0 ? SDL_QUIT : SDL_USEREVENT};
    return atomic_exchange(&web.is_woken, false) || event->type == SDL_QUIT;
}

void screen_push_event(SDL_Event event) {
    failure full;
    events_push(&web.events, event, &full);
}

bool screen_has_input(void) {
    return events_are_waiting(&web.events);
}

void screen_wake(void) {
    web.is_woken = true;
    server_wake(&web.server);
}

ui_point screen_drop_place(void) {
    return web.mouse;
}

SDL_Keysym screen_key_named(const char *name) {
    return key_named(name);
}

const char *screen_read_clipboard(void) {
    return web.clipboard ? web.clipboard : "";
}

bool screen_write_clipboard(const char *text, failure *why) {
    server_tell(&web.server, json_pack("[so]", "clipboard", message_json(text)));
    return keep_clipboard(text, why);
}

static bool is_connected(void) {
    return web.server.page;
}

static void ask_for_files(void) {
    server_tell(&web.server, json_pack("[s]", "choose"));
}

static bool send_to_page(editor *e, const char *path) {
    return send_file(e, &web.server, path);
}

const screen_link *screen_get_link(void) {
    static const screen_link link = {is_connected, ask_for_files, send_to_page};
    return &link;
}
