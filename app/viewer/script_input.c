// The script commands that stand in for the mouse, the keyboard and the window manager. They go
// through the screen's queue, and so take the same path as the real thing.
#include <stdio.h>

#include "app/viewer/controls.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/script_commands.h"
#include "scene/util/encoding.h"
#include "scene/util/text.h"

#define PATIENCE_SECONDS 5.0

enum {
    DRAG_STEPS = 4,
    SEEKING_FRAMES = 4
};

static SDL_Point in_system_units(const viewer *v, ui_point pixel) {
    return (SDL_Point){(int)lroundf(pixel.x / v->density.x), (int)lroundf(pixel.y / v->density.y)};
}

static void push_motion(const viewer *v, ui_point to) {
    SDL_Point at = in_system_units(v, to);
    screen_push_event((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = at.x, .y = at.y}});
}

static void push_button(const viewer *v, ui_point pixel, Uint8 button, bool down, Uint8 clicks) {
    SDL_Point at = in_system_units(v, pixel);
    screen_push_event(
        (SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = button,
                               .clicks = clicks, .x = at.x, .y = at.y}});
}

static bool read_pixels(const char *const *words, ui_point *pixels, failure *why) {
    double numbers[2];
    if (!script_numbers(words, 2, numbers, why))
        return false;
    *pixels =
        (ui_point){clampf((float)numbers[0], -1e5f, 1e5f), clampf((float)numbers[1], -1e5f, 1e5f)};
    return true;
}

// Nothing for where the mouse is, X Y in the view, or a widget's label.
static bool find_place(viewer *v, const char *const *words, ui_point *place, failure *why) {
    *place = v->input.mouse;
    if (!words[0])
        return true;
    if (words[1]) {
        bool ok = read_pixels(words, place, why);
        *place = (ui_point){place->x + v->view.x, place->y + v->view.y};
        return ok;
    }
    if (!window_lay_out(v, why))
        return false;
    for (int i = 0; i < SEEKING_FRAMES; i++) {
        ui_seek(words[0]);
        panels_frame(v, 0);
    }
    bool found = ui_found(place);
    ui_seek("");
    return found || FAIL(why, STATUS_USAGE, "nothing in sight is labelled \"%s\"", words[0]);
}

static bool click_times(viewer *v, const char *const *words, Uint8 times, failure *why) {
    ui_point place;
    if (!find_place(v, words, &place, why))
        return false;
    push_motion(v, place);
    for (Uint8 click = 1; click <= times; click++) {
        push_button(v, place, SDL_BUTTON_LEFT, true, click);
        push_button(v, place, SDL_BUTTON_LEFT, false, click);
    }
    return true;
}

static bool move(viewer *v, const char *const *words, failure *why) {
    return click_times(v, words, 0, why);
}

static bool click(viewer *v, const char *const *words, failure *why) {
    return click_times(v, words, 1, why);
}

static bool double_click(viewer *v, const char *const *words, failure *why) {
    return click_times(v, words, 2, why);
}

static bool drag(viewer *v, const char *const *words, failure *why) {
    ui_point by, at = v->input.mouse;
    if (!read_pixels(words, &by, why))
        return false;
    // Each step gets a frame, as it would from a hand.
    unsigned step = v->script.calls;
    if (step == 0 || step > DRAG_STEPS)
        push_button(v, at, SDL_BUTTON_LEFT, step == 0, 1);
    else
        push_motion(v, (ui_point){at.x + roundf(by.x * (float)step / DRAG_STEPS) -
                                      roundf(by.x * (float)(step - 1) / DRAG_STEPS),
                                  at.y + roundf(by.y * (float)step / DRAG_STEPS) -
                                      roundf(by.y * (float)(step - 1) / DRAG_STEPS)});
    v->script.waiting = step <= DRAG_STEPS;
    return true;
}

static bool press(viewer *v, const char *name, bool down, failure *why) {
    static const char *const buttons[] = {"mouse-left", "mouse-middle", "mouse-right", NULL};
    int button = word_index(buttons, name);
    if (button >= 0) {
        push_button(v, v->input.mouse, (Uint8)(SDL_BUTTON_LEFT + button), down, 1);
        return true;
    }
    SDL_Keysym key;
    if (!parse_keys(name, &key))
        return FAIL(why, STATUS_USAGE, "unknown key or button \"%s\"", name);
    // Scripts press F12 to save the view, and could not answer the dialog that it opens by hand.
    if (key.sym == SDLK_F12 && !key.mod && !(v->script.modifiers & KMOD_CTRL))
        key.mod = KMOD_LSHIFT;
    uint16_t *held = &v->script.modifiers;
    key.mod = *held = (uint16_t)(down ? *held | key.mod : *held & ~key.mod);
    screen_push_event((SDL_Event){.key = {down ? SDL_KEYDOWN : SDL_KEYUP, .keysym = key}});
    return true;
}

static bool down(viewer *v, const char *const *words, failure *why) {
    return press(v, words[0], true, why);
}

static bool up(viewer *v, const char *const *words, failure *why) {
    return press(v, words[0], false, why);
}

static bool key(viewer *v, const char *const *words, failure *why) {
    return down(v, words, why) && up(v, words, why);
}

static bool type(viewer *v, const char *const *words, failure *why) {
    (void)v, (void)why;
    for (const char *text = words[0]; *text;) {
        SDL_Event event = {.type = SDL_TEXTINPUT};
        size_t length = utf8_copy_into(event.text.text, text, sizeof event.text.text);
        screen_push_event(event);
        text += length ? length : 1;
    }
    return true;
}

static bool wheel(viewer *v, const char *const *words, failure *why) {
    (void)v;
    double steps;
    if (!script_numbers(words, 1, &steps, why))
        return false;
    screen_push_event(
        (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = (int)clampf((float)steps, -100, 100)}});
    return true;
}

static bool drop(viewer *v, const char *const *words, failure *why) {
    (void)why;
    viewer_drop_file(v, words[0], v->input.mouse);
    return true;
}

static bool resize(viewer *v, const char *const *words, failure *why) {
    ui_point size;
    if (!read_pixels(words, &size, why) || !window_lay_out(v, why))
        return false;
    if (minf(size.x, size.y) < 1 || maxf(size.x, size.y) > 8192)
        return FAIL(why, STATUS_USAGE, "a side must be from 1 to 8192");
    if (!v->script.calls)
        window_fit_view(v, (uint32_t)size.x, (uint32_t)size.y);
    return (v->area.width == floorf(size.x) && v->area.height == floorf(size.y)) ||
           script_keep_waiting(&v->script, PATIENCE_SECONDS) ||
           FAIL(why, STATUS_DEVICE, "the window manager will not give the window that size");
}

static bool locate(viewer *v, const char *const *words, failure *why) {
    ui_point place;
    if (!find_place(v, words, &place, why))
        return false;
    SDL_Point at = in_system_units(v, place);
    printf("[%d, %d]\n", at.x, at.y);
    fflush(stdout);
    return true;
}

static bool screenshot(viewer *v, const char *const *words, failure *why) {
    if (!window_lay_out(v, why))
        return false;
    panels_settle(v);
    return window_draw(v, words[0], why);
}

const script_command input_commands[] = {
    {"move", "X Y | LABEL", 1, 2, .run = move},
    {"click", "[X Y | LABEL]", 0, 2, .run = click},
    {"double-click", "[X Y | LABEL]", 0, 2, .run = double_click},
    {"drag", "RIGHT DOWN", 2, 2, .run = drag},
    {"wheel", "STEPS", 1, 1, .run = wheel},
    {"key", "KEYS", 1, 1, .run = key},
    {"down", "KEYS | mouse-left | mouse-middle | mouse-right", 1, 1, .run = down},
    {"up", "KEYS | mouse-left | mouse-middle | mouse-right", 1, 1, .run = up},
    {"type", "TEXT", 1, 1, .run = type},
    {"drop", "FILE", 1, 1, .run = drop},
    {"resize", "WIDTH HEIGHT", 2, 2, .run = resize},
    {"locate", "[X Y | LABEL]", 0, 2, .run = locate},
    {"screenshot", "FILE", 1, 1, .run = screenshot},
    {0},
};
