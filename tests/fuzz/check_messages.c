// Each line is a message from a page. It goes through the parser, and then becomes events.
#include <math.h>
#include <string.h>

#include "app/web/events.h"
#include "scene/util/encoding.h"
#include "tests/fuzz/targets.h"

static bool take_line(event_queue *q, const char *line, size_t size) {
    message m;
    failure why = {0};
    bool accepted = message_parse(line, size, &m, &why);
    require(accepted || why.message[0], "a refusal has no reason");
    for (size_t i = 0; accepted && i < COUNT_OF(m.numbers); i++)
        require(fabs(m.numbers[i]) <= INT32_MAX, "a number is out of range");
    require(!accepted || !m.text || is_utf8(m.text), "a text is not UTF-8");
    accepted = accepted && events_take_message(q, &m, &why);
    message_free(&m);
    return accepted;
}

// After the release of all, no button may be left down.
static void check_events(event_queue *q) {
    unsigned held = 0;
    events_release_all(q);
    for (SDL_Event event; events_pop(q, &event);) {
        require(event.type != SDL_TEXTINPUT || is_utf8(event.text.text), "a letter was cut");
        if (event.type != SDL_MOUSEBUTTONDOWN && event.type != SDL_MOUSEBUTTONUP)
            continue;
        require(event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_RIGHT,
                "no such button");
        unsigned bit = 1u << event.button.button;
        held = event.type == SDL_MOUSEBUTTONDOWN ? held | bit : held & ~bit;
    }
    require(!held, "a button is left down");
}

bool check_messages(const char *path) {
    file_contents file;
    failure why;
    require(file_read(path, &file, &why), why.message);
    event_queue q = {0};
    bool accepted = true;
    for (const char *line = file.bytes, *end = line + file.size; accepted && line < end;) {
        const char *stop = memchr(line, '\n', (size_t)(end - line));
        stop = stop ? stop : end;
        accepted = take_line(&q, line, (size_t)(stop - line));
        line = stop + 1;
    }
    check_events(&q);
    events_free(&q);
    file_contents_free(&file);
    return accepted;
}
