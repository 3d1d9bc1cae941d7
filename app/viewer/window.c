// The SDL window: its size and scale, and the view's place in it.
#include "app/viewer/viewer.h"

static bool start_video(failure *why) {
    // With no display SDL falls back to a driver that shows nothing, and would run on unseen.
    const char *asked = getenv("SDL_VIDEODRIVER");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "nearest");
    bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    if (started &&
        (!window_is_unseen() || (asked && strcasestr(asked, SDL_GetCurrentVideoDriver()))))
        return true;
    return FAIL(why, STATUS_DEVICE,
                "there is no display to open a window on%s%s%s; `raysmith render INPUT -o OUT.png` "
                "makes a picture without one",
                started ? "" : " (", started ? "" : SDL_GetError(), started ? "" : ")");
}

bool window_is_unseen(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

// Wayland and macOS scale a window themselves. On X11 it is for the program to find out.
static float system_scale(const viewer *v) {
    const char *asked = getenv("GDK_SCALE");
    float dpi = 0;
    if (v->density.x > 1)
        return v->density.x;
    if (asked)
        return clampf(strtof(asked, NULL), 1, 4);
    SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(v->window), NULL, &dpi, NULL);
    return dpi >= 140 ? minf(roundf(dpi / 48) / 2, 3) : 1;
}

bool window_open(viewer *v, failure *why) {
    if (!start_video(why))
        return false;
    SDL_Rect desk = {0, 0, 1600, 1000};
    if (!window_is_unseen())
        SDL_GetDisplayUsableBounds(0, &desk);
    v->window = SDL_CreateWindow(
        "raysmith", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, desk.w * 9 / 10,
        desk.h * 9 / 10, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!v->window)
        return SDL_FAILED(why, "cannot open a window");
    // Where nothing is shown, waiting for the refresh would only slow a script down.
    v->screen = SDL_CreateRenderer(
        v->window, -1, window_is_unseen() ? SDL_RENDERER_SOFTWARE : SDL_RENDERER_PRESENTVSYNC);
    if (!v->screen)
        v->screen = SDL_CreateRenderer(v->window, -1, SDL_RENDERER_SOFTWARE);
    if (!v->screen)
        return SDL_FAILED(why, "cannot draw in the window");
    ui_start(v->screen);
    v->zoom = 1;
    v->outliner_ems = OUTLINER_EMS;
    v->input.mouse = (ui_point){-1, -1};
    return window_lay_out(v, why);
}

void window_close(viewer *v) {
    ARRAY_FREE(v->outline);
    if (v->screen) {
        ui_stop();
        SDL_DestroyRenderer(v->screen);
    }
    // On X11, SDL wakes its wait for events by a message to the window, through a second connection
    // that nothing can wait for. Should one arrive after the window's end, Xlib exits with
    // status 1. So there the window lasts as long as the process, which is about to end.
    if (v->window && strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        return;
    if (v->window)
        SDL_DestroyWindow(v->window);
    SDL_Quit();
}

// What the panels take of the window: x and y before the view, and width and height in all.
static ui_rect margins(const viewer *v) {
    float sides = v->panels_hidden ? 0 : 1, top = ui_ems(UI_MENU_BAR_EMS);
    return (ui_rect){sides * ui_ems(v->outliner_ems), top,
                     sides * (ui_ems(v->outliner_ems) + ui_ems(INSPECTOR_EMS)),
                     top + ui_ems(STATUS_EMS) + (v->timeline_shown ? ui_ems(TIMELINE_EMS) : 0)};
}

void window_fit_view(viewer *v, uint32_t width, uint32_t height) {
    SDL_SetWindowSize(v->window, (int)lroundf(((float)width + margins(v).width) / v->density.x),
                      (int)lroundf(((float)height + margins(v).height) / v->density.y));
}

bool window_lay_out(viewer *v, failure *why) {
    editor *e = &v->editor;
    int width, height, units_wide, units_high;
    SDL_GetWindowSize(v->window, &units_wide, &units_high);
    if (SDL_GetRendererOutputSize(v->screen, &width, &height) != 0 || width < 1 || height < 1)
        return true;
    ui_point density = {(float)width / (float)units_wide, (float)height / (float)units_high};
    v->size = (ui_point){(float)width, (float)height};
    if (density.x != v->density.x || v->zoom_changed) {
        v->density = density;
        v->zoom_changed = false;
        float scale = system_scale(v) * v->zoom;
        if (scale != e->ui_scale && !ui_set_scale(scale))
            return SDL_FAILED(why, "cannot make the font's texture");
        e->ui_scale = scale;
    }
    v->density = density;

    ui_rect margin = margins(v);
    v->view = v->area = (ui_rect){margin.x, margin.y, maxf(v->size.x - margin.width, 1),
                                  maxf(v->size.y - margin.height, 1)};
    if (v->output_shape) {
        const render_settings *output = &e->document.draft.scene.settings;
        float aspect = (float)output->width / (float)output->height;
        v->view.width = clampf(roundf(v->area.height * aspect), 1, v->area.width);
        v->view.height = clampf(roundf(v->area.width / aspect), 1, v->area.height);
        v->view.x += floorf((v->area.width - v->view.width) / 2);
        v->view.y += floorf((v->area.height - v->view.height) / 2);
    }
    e->width = (uint32_t)v->view.width;
    e->height = (uint32_t)v->view.height;
    return true;
}
