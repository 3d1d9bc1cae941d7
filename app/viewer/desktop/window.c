// An SDL2 window, and its events.
#include <math.h>

#include "app/viewer/desktop/desktop.h"

desktop_screen desktop;

static bool start_video(failure *why) {
    // With no display SDL falls back to a driver that shows nothing, and would run on unseen.
    const char *asked = getenv("SDL_VIDEODRIVER");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "nearest");
    bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    if (started &&
        (!screen_is_unseen() || (asked && strcasestr(asked, SDL_GetCurrentVideoDriver()))))
        return true;
    return FAIL(why, STATUS_DEVICE,
                "there is no display to open a window on%s%s%s\n"
                "`raysmith view --serve 8000` shows the viewer in a browser, and "
                "`raysmith render INPUT -o OUT.png` makes a picture.",
                started ? "" : " (", started ? "" : SDL_GetError(), started ? "" : ")");
}

bool screen_is_unseen(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

bool screen_open(const struct arguments *args, failure *why) {
    (void)args;
    if (!start_video(why))
        return false;
    SDL_Rect desk = {0, 0, 1600, 1000};
    if (!screen_is_unseen())
        SDL_GetDisplayUsableBounds(0, &desk);
    desktop.window = SDL_CreateWindow(
        "raysmith", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, desk.w * 9 / 10,
        desk.h * 9 / 10, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!desktop.window)
        return SDL_FAILED(why, "cannot open a window");
    // Where nothing is shown, waiting for the refresh would only slow a script down.
    desktop.renderer = SDL_CreateRenderer(
        desktop.window, -1, screen_is_unseen() ? SDL_RENDERER_SOFTWARE : SDL_RENDERER_PRESENTVSYNC);
    if (!desktop.renderer)
        desktop.renderer = SDL_CreateRenderer(desktop.window, -1, SDL_RENDERER_SOFTWARE);
    return desktop.renderer || SDL_FAILED(why, "cannot draw in the window");
}

void screen_close(void) {
    SDL_free(desktop.clipboard);
    if (desktop.renderer)
        SDL_DestroyRenderer(desktop.renderer);
    // On X11, SDL wakes its wait for events by a message to the window, through a second connection
    // that nothing can wait for. Should one arrive after the window's end, Xlib exits with
    // status 1. So there the window lasts as long as the process, which is about to end.
    if (desktop.window && strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        return;
    if (desktop.window)
        SDL_DestroyWindow(desktop.window);
    SDL_Quit();
}

void screen_show(void) {
    SDL_ShowWindow(desktop.window);
}

bool screen_is_minimized(void) {
    return SDL_GetWindowFlags(desktop.window) & SDL_WINDOW_MINIMIZED;
}

// Wayland and macOS scale a window themselves. On X11 it is for the program to find out.
static float system_scale(float density) {
    const char *asked = getenv("GDK_SCALE");
    float dpi = 0;
    if (density > 1)
        return density;
    if (asked)
        return fminf(fmaxf(strtof(asked, NULL), 1), 4);
    SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(desktop.window), NULL, &dpi, NULL);
    return dpi >= 140 ? fminf(roundf(dpi / 48) / 2, 3) : 1;
}

screen_shape screen_measure(void) {
    screen_shape *shape = &desktop.shape;
    int width, height, units_wide, units_high;
    SDL_GetWindowSize(desktop.window, &units_wide, &units_high);
    if (SDL_GetRendererOutputSize(desktop.renderer, &width, &height) != 0 || width < 1 ||
        height < 1)
        return *shape;
    ui_point density = {(float)width / (float)units_wide, (float)height / (float)units_high};
    float scale = density.x == shape->density.x ? shape->scale : system_scale(density.x);
    return *shape = (screen_shape){{(float)width, (float)height}, density, scale};
}

void screen_resize(ui_point size) {
    SDL_SetWindowSize(desktop.window, (int)lroundf(size.x / desktop.shape.density.x),
                      (int)lroundf(size.y / desktop.shape.density.y));
}

bool screen_wait_event(SDL_Event *event, double seconds) {
    if (!SDL_WaitEventTimeout(event, (int)(seconds * 1000)))
        return false;
    if (event->type != SDL_DROPFILE)
        return true;
    char *given = event->drop.file;
    event->drop.file = strdup(given);
    SDL_free(given);
    return event->drop.file;
}

void screen_push_event(SDL_Event event) {
    SDL_PushEvent(&event);
}

bool screen_has_input(void) {
    return SDL_HasEvents(SDL_KEYDOWN, SDL_DROPFILE);
}

void screen_wake(void) {
    screen_push_event((SDL_Event){.type = SDL_USEREVENT});
}

// While something is dragged in from another program, the window gets no motion.
ui_point screen_drop_place(void) {
    SDL_Point mouse, window;
    SDL_GetGlobalMouseState(&mouse.x, &mouse.y);
    SDL_GetWindowPosition(desktop.window, &window.x, &window.y);
    return (ui_point){(float)(mouse.x - window.x) * desktop.shape.density.x,
                      (float)(mouse.y - window.y) * desktop.shape.density.y};
}

SDL_Keysym screen_key_named(const char *name) {
    SDL_Keycode code = SDL_GetKeyFromName(name);
    return (SDL_Keysym){.scancode = SDL_GetScancodeFromKey(code), .sym = code};
}

const char *screen_read_clipboard(void) {
    SDL_free(desktop.clipboard);
    return desktop.clipboard = SDL_GetClipboardText();
}

bool screen_write_clipboard(const char *text, failure *why) {
    return SDL_SetClipboardText(text) == 0 ||
           FAIL(why, STATUS_OUTPUT, "cannot copy %s: %s", text, SDL_GetError());
}

const screen_link *screen_get_link(void) {
    return NULL;
}
