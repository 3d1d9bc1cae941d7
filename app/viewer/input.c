// Shares out the screen's events among the panels, the keys' controls and the view.
#include <unistd.h>

#include "app/editor/pointer.h"
#include "app/viewer/controls.h"
#include "scene/util/clock.h"

#define PICK_PATIENCE_SECONDS 1.0
#define FLY_SPEED 0.6 // distances to the target, each second

// In pairs that oppose each other: right, up and forward.
static const SDL_Scancode fly_keys[] = {SDL_SCANCODE_D, SDL_SCANCODE_A, SDL_SCANCODE_E,
                                        SDL_SCANCODE_Q, SDL_SCANCODE_W, SDL_SCANCODE_S};

static bool is_press_or_release(const SDL_Event *event) {
    return event->type == SDL_KEYDOWN || event->type == SDL_KEYUP || event->type == SDL_DROPFILE ||
           event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP ||
           event->type == SDL_MOUSEWHEEL;
}

static void take_key(viewer *v, const SDL_Event *event) {
    editor *e = &v->editor;
    SDL_Keysym key = event->key.keysym;
    bool down = event->type == SDL_KEYDOWN;
    v->input.modifiers = key.mod;
    for (unsigned i = 0; i < COUNT_OF(fly_keys); i++) {
        if (key.scancode == fly_keys[i] && down && e->pointer.gesture == GESTURE_FLY)
            v->input.flying |= 1u << i;
        if (key.scancode == fly_keys[i] && !down)
            v->input.flying &= ~(1u << i);
    }
    bool saves = key.sym == SDLK_s && key.mod & KMOD_CTRL && !v->dialog;
    if (!down) {
        ui_feed(event);
    } else if (e->pointer.gesture) {
        if (key.sym == SDLK_ESCAPE)
            pointer_cancel(e);
        if (key.sym >= SDLK_x && key.sym <= SDLK_z && !event->key.repeat)
            pointer_lock_axis(e, (uint32_t)(key.sym - SDLK_x));
    } else if (v->dialog &&
               (key.sym == SDLK_ESCAPE || (key.sym == SDLK_F1 && v->dialog == DIALOG_HELP))) {
        v->dismissing = true;
    } else if (ui_wants_keys() && !saves) {
        if (key.sym == SDLK_TAB) // on to another field, and so to another step
            editor_settle(e);
        ui_feed(event);
    } else if (!e->job) {
        controls_take_key(v, key, event->key.repeat);
    }
}

static void take_event(viewer *v, const SDL_Event *event) {
    input *in = &v->input;
    if (event->type != SDL_USEREVENT)
        v->editor.last_input = event->common.timestamp;
    switch (event->type) {
    case SDL_MOUSEMOTION:
        in->mouse = (ui_point){(float)event->motion.x * v->density.x,
                               (float)event->motion.y * v->density.y};
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        in->mouse = (ui_point){(float)event->button.x * v->density.x,
                               (float)event->button.y * v->density.y};
        in->clicked_at = clock_seconds();
        if (event->type == SDL_MOUSEBUTTONDOWN)
            editor_settle(&v->editor);
        // fall through
    case SDL_MOUSEWHEEL:
        in->press = *event;
        ui_feed(event);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(v, event);
        break;
    case SDL_TEXTINPUT:
        ui_feed(event);
        break;
    case SDL_DROPFILE:
        viewer_drop_file(v, event->drop.file, screen_drop_place());
        free(event->drop.file);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_CLOSE) {
            in->close_was_asked = true;
            viewer_ask(v, INTENT_QUIT, "");
        }
        break;
    case SDL_QUIT:
        // SDL follows a window's closing with this. Alone, it is a signal: nobody is there to ask.
        if (!in->close_was_asked)
            v->done = v->keep_unsaved = true;
        in->close_was_asked = false;
        break;
    case SDL_RENDER_DEVICE_RESET:
        v->editor.shown.new_picture = v->editor.shown.picture.pixels;
        break;
    default:
        break;
    }
}

bool input_gather(viewer *v, double seconds) {
    input *in = &v->input;
    bool took_any = false;
    while (in->next.type || screen_wait_event(&in->next, seconds)) {
        SDL_Event event = in->next;
        bool stands_alone = is_press_or_release(&event);
        // A key pressed just after a click is meant for what the click is about to select.
        bool awaits_pick = v->editor.pointer.pick_purpose &&
                           clock_seconds() - in->clicked_at < PICK_PATIENCE_SECONDS;
        if (stands_alone && awaits_pick)
            usleep(1000);
        if (stands_alone && (took_any || awaits_pick))
            return took_any;
        in->next.type = 0;
        take_event(v, &event);
        took_any |= event.type != SDL_USEREVENT;
        if (stands_alone)
            return true;
        seconds = 0;
    }
    in->next.type = 0;
    return took_any;
}

bool input_is_waiting(const viewer *v) {
    return v->input.next.type || screen_has_input();
}

static void fly(viewer *v, double seconds) {
    unsigned keys = v->input.flying;
    dvec3 way =
        d3(!!(keys & 1) - !!(keys & 2), !!(keys & 4) - !!(keys & 8), !!(keys & 16) - !!(keys & 32));
    double speed = FLY_SPEED * (v->input.modifiers & KMOD_SHIFT ? 4 : 1);
    viewport view = editor_viewport(&v->editor);
    editor_look(&v->editor, navigate_fly(&view, d3_scale(way, speed * fmin(seconds, 0.1))));
}

void input_apply(viewer *v, double seconds) {
    editor *e = &v->editor;
    input *in = &v->input;
    vec2 at = v2(in->mouse.x - v->view.x, in->mouse.y - v->view.y);
    pointer_move(e, at,
                 (in->modifiers & KMOD_SHIFT ? WITH_SHIFT : 0u) |
                     (in->modifiers & KMOD_CTRL ? WITH_CTRL : 0u));
    bool in_view = !e->job && !ui_wants_mouse() && at.x >= 0 && at.y >= 0 && at.x < v->view.width &&
                   at.y < v->view.height;
    const SDL_MouseButtonEvent *click = &in->press.button;
    mouse_button button = click->button == SDL_BUTTON_LEFT    ? BUTTON_LEFT
                          : click->button == SDL_BUTTON_RIGHT ? BUTTON_RIGHT
                                                              : BUTTON_MIDDLE;
    if (in->press.type == SDL_MOUSEBUTTONDOWN && in_view && click->button <= SDL_BUTTON_RIGHT)
        pointer_press(e, button, click->clicks > 1);
    if (in->press.type == SDL_MOUSEBUTTONUP)
        pointer_release(e, button);
    if (in->press.type == SDL_MOUSEWHEEL && in_view)
        pointer_wheel(e, in->press.wheel.y);
    in->press.type = 0;
    if (e->pointer.gesture != GESTURE_FLY)
        in->flying = 0;
    if (in->flying)
        fly(v, seconds);
}
