#include "app/web/events.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "app/web/limits.h"
#include "scene/util/encoding.h"
#include "scene/util/text.h"

SDL_Keysym key_named(const char *name) {
    static const struct {
        const char *name;
        SDL_Keycode code;
    } named[] = {{"Return", SDLK_RETURN},
                 {"Escape", SDLK_ESCAPE},
                 {"Backspace", SDLK_BACKSPACE},
                 {"Tab", SDLK_TAB},
                 {"Space", SDLK_SPACE},
                 {"Delete", SDLK_DELETE},
                 {"Insert", SDLK_INSERT},
                 {"Home", SDLK_HOME},
                 {"End", SDLK_END},
                 {"PageUp", SDLK_PAGEUP},
                 {"PageDown", SDLK_PAGEDOWN},
                 {"Left", SDLK_LEFT},
                 {"Right", SDLK_RIGHT},
                 {"Up", SDLK_UP},
                 {"Down", SDLK_DOWN}};
    int first = tolower((unsigned char)name[0]);
    uint32_t number;
    failure no_number;
    if (first && !name[1])
        return (SDL_Keysym){.scancode = islower(first) ? SDL_SCANCODE_A + first - 'a' : 0,
                            .sym = first};
    if (first == 'f' && parse_count(name + 1, 1, 12, &number, &no_number))
        return (SDL_Keysym){.sym = SDLK_F1 + (int)number - 1};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcasecmp(name, named[i].name) == 0)
            return (SDL_Keysym){.sym = named[i].code};
    return (SDL_Keysym){.sym = SDLK_UNKNOWN};
}

bool events_are_waiting(const event_queue *q) {
    return q->first < q->waiting.count;
}

bool events_push(event_queue *q, SDL_Event event, failure *why) {
    event.common.timestamp = q->mark;
    if (q->waiting.count - q->first >= MOST_WAITING_EVENTS)
        return FAIL(why, STATUS_INPUT, "more than %d events are waiting", MOST_WAITING_EVENTS);
    return ARRAY_PUSH(q->waiting, event) || FAIL_OUT_OF_MEMORY(why);
}

bool events_pop(event_queue *q, SDL_Event *event) {
    if (!events_are_waiting(q))
        return false;
    *event = q->waiting.items[q->first++];
    if (2 * q->first >= q->waiting.count) {
        q->waiting.count -= q->first;
        memmove(q->waiting.items, q->waiting.items + q->first, q->waiting.count * sizeof *event);
        q->first = 0;
    }
    return true;
}

static bool release_the_same(const SDL_Event *a, const SDL_Event *b) {
    return a->type == b->type &&
           (a->type == SDL_KEYUP ? a->key.keysym.sym == b->key.keysym.sym &&
                                       a->key.keysym.scancode == b->key.keysym.scancode
                                 : a->button.button == b->button.button);
}

static bool note_held(event_queue *q, SDL_Event release, bool is_held, failure *why) {
    for (uint32_t i = 0; i < q->releases.count; i++)
        if (release_the_same(&q->releases.items[i], &release))
            q->releases.items[i] = q->releases.items[--q->releases.count];
    return !is_held || ARRAY_PUSH(q->releases, release) || FAIL_OUT_OF_MEMORY(why);
}

void events_release_all(event_queue *q) {
    failure full;
    while (q->releases.count)
        events_push(q, q->releases.items[--q->releases.count], &full);
    events_push(q, (SDL_Event){.type = SDL_KEYUP}, &full); // with no modifiers
}

static bool take_move(event_queue *q, SDL_Point to, failure *why) {
    for (uint32_t i = 0; i < q->releases.count; i++) {
        SDL_Event *release = &q->releases.items[i];
        if (release->type == SDL_MOUSEBUTTONUP) {
            release->button.x = to.x;
            release->button.y = to.y;
        }
    }
    return events_push(q, (SDL_Event){.motion = {SDL_MOUSEMOTION, .x = to.x, .y = to.y}}, why);
}

static bool take_button(event_queue *q, SDL_Point at, Uint8 button, Uint8 clicks, failure *why) {
    SDL_Event event = {.button = {SDL_MOUSEBUTTONUP, .button = button, .x = at.x, .y = at.y}};
    if (!note_held(q, event, clicks, why))
        return false;
    event.type = clicks ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    event.button.clicks = clicks;
    return events_push(q, event, why);
}

static bool take_key(event_queue *q, const message *m, failure *why) {
    key_action action = (key_action)m->numbers[0];
    int held = (int)m->numbers[1], place = (int)m->numbers[2];
    SDL_Event event = {.key = {SDL_KEYUP, .keysym = key_named(m->text)}};
    event.key.keysym.scancode = place < 0 ? SDL_SCANCODE_UNKNOWN : SDL_SCANCODE_A + (unsigned)place;
    if (!note_held(q, event, action != KEY_UP, why))
        return false;
    event.type = action == KEY_UP ? SDL_KEYUP : SDL_KEYDOWN;
    event.key.repeat = action == KEY_REPEAT;
    event.key.keysym.mod =
        (Uint16)((held & KEY_SHIFT ? KMOD_LSHIFT : 0) | (held & KEY_CTRL ? KMOD_LCTRL : 0) |
                 (held & KEY_ALT ? KMOD_LALT : 0));
    return events_push(q, event, why);
}

static bool take_text(event_queue *q, const char *text, failure *why) {
    while (*text) {
        SDL_Event event = {.type = SDL_TEXTINPUT};
        text += utf8_copy_into(event.text.text, text, sizeof event.text.text);
        if (!events_push(q, event, why))
            return false;
    }
    return true;
}

bool events_take_message(event_queue *q, const message *m, failure *why) {
    SDL_Point at = {(int)m->numbers[0], (int)m->numbers[1]};
    switch (m->kind) {
    case MESSAGE_MOVE:
        return take_move(q, at, why);
    case MESSAGE_BUTTON:
        return take_button(q, at, (Uint8)(SDL_BUTTON_LEFT + m->numbers[2]), (Uint8)m->numbers[3],
                           why);
    case MESSAGE_WHEEL:
        return events_push(q, (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = (int)m->numbers[0]}}, why);
    case MESSAGE_KEY:
        return take_key(q, m, why);
    case MESSAGE_TEXT:
        return take_text(q, m->text, why);
    default:
        events_release_all(q);
        return true;
    }
}

bool events_drop_file(event_queue *q, const char *path, SDL_Point at, failure *why) {
    if (!take_move(q, at, why) || !events_push(q, (SDL_Event){.type = SDL_DROPFILE}, why))
        return false;
    if ((q->waiting.items[q->waiting.count - 1].drop.file = strdup(path)))
        return true;
    q->waiting.count--;
    return FAIL_OUT_OF_MEMORY(why);
}

void events_free(event_queue *q) {
    for (SDL_Event event; events_pop(q, &event);)
        if (event.type == SDL_DROPFILE)
            free(event.drop.file);
    ARRAY_FREE(q->waiting);
    ARRAY_FREE(q->releases);
}
