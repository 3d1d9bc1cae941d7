// The SDL window: its size and scale, and drawing the picture into it.
#include "app/viewer/viewer.h"

#include <stdio.h>

#include "render/image_write.h"

#define SDL_FAILED(why, what) FAIL(why, STATUS_DEVICE, "%s: %s", what, SDL_GetError())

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

static void resize(viewer *v, float width, float height) {
    SDL_SetWindowSize(v->window, (int)lroundf(width / v->density.x),
                      (int)lroundf(height / v->density.y));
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
    v->input.mouse = (ui_point){-1, -1};
    return window_lay_out(v, why);
}

void window_close(viewer *v) {
    ARRAY_FREE(v->outline);
    if (v->screen) {
        ui_stop();
        SDL_DestroyRenderer(v->screen);
    }
    if (v->window)
        SDL_DestroyWindow(v->window);
    SDL_Quit();
}

// What the panels take of the window: x and y before the view, and width and height in all.
static ui_rect margins(const viewer *v) {
    float sides = v->panels_hidden ? 0 : 1, top = ui_ems(UI_MENU_BAR_EMS);
    return (ui_rect){sides * ui_ems(OUTLINER_EMS), top,
                     sides * (ui_ems(OUTLINER_EMS) + ui_ems(INSPECTOR_EMS)),
                     top + ui_ems(STATUS_EMS)};
}

void window_fit_view(viewer *v, uint32_t width, uint32_t height) {
    resize(v, (float)width + margins(v).width, (float)height + margins(v).height);
}

static void set_title(const viewer *v) {
    char title[NAME_MAX + 32];
    snprintf(title, sizeof title, "%.*s%s - raysmith", NAME_MAX, document_name(&v->editor.document),
             document_is_modified(&v->editor.document) ? "*" : "");
    if (strcmp(title, SDL_GetWindowTitle(v->window)) != 0)
        SDL_SetWindowTitle(v->window, title);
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

// A transparent picture is shown as it would look on paper.
static void lay_over_white(uint32_t *shown, const uint32_t *picture, size_t count) {
    for (size_t x = 0; x < count; x++) {
        uint32_t alpha = picture[x] >> 24, blended = 0;
        for (uint32_t shift = 0; shift < 24; shift += 8)
            blended |= (255 - (255 - (shown[x] >> shift & 0xff)) * alpha / 255) << shift;
        shown[x] = blended;
    }
}

// The texture has the screen's own byte order and no alpha, so that drawing it is a plain copy.
static bool upload_picture(viewer *v, const image *picture) {
    int width = 0, height = 0, pitch;
    if (v->picture)
        SDL_QueryTexture(v->picture, NULL, NULL, &width, &height);
    if (width != (int)picture->width || height != (int)picture->height) {
        if (v->picture)
            SDL_DestroyTexture(v->picture);
        v->picture =
            SDL_CreateTexture(v->screen, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              (int)picture->width, (int)picture->height);
    }
    void *pixels;
    if (!v->picture || SDL_LockTexture(v->picture, NULL, &pixels, &pitch) != 0)
        return false;
    for (size_t y = 0, row = picture->width; y < picture->height; y++) {
        const uint32_t *restrict from = (const uint32_t *)picture->pixels + y * row;
        uint32_t *restrict to = (uint32_t *)((char *)pixels + y * (size_t)pitch);
        for (size_t x = 0; x < row; x++)
            to[x] = from[x] << 16 | (from[x] & 0xff00) | (from[x] >> 16 & 0xff);
        if (v->editor.document.draft.scene.settings.transparent)
            lay_over_white(to, from, row);
    }
    SDL_UnlockTexture(v->picture);
    return true;
}

static void set_color(const viewer *v, ui_color color) {
    SDL_SetRenderDrawColor(v->screen, (Uint8)(color >> 24), (Uint8)(color >> 16),
                           (Uint8)(color >> 8), 255);
}

static void draw_outline(viewer *v, SDL_Rect view) {
    const outline *traced = &v->editor.shown.outline;
    if (!traced->edges.count || !ARRAY_RESERVE(v->outline, traced->edges.count))
        return;
    int half = (int)fmax(1, round(v->editor.ui_scale));
    int width = (int)traced->width, height = (int)traced->height;
    for (uint32_t i = 0; i < traced->edges.count; i++) {
        outline_edge edge = traced->edges.items[i];
        int right = (edge.x + 1) * view.w / width, bottom = (edge.y + 1) * view.h / height;
        int left = edge.upright ? right : edge.x * view.w / width;
        int top = edge.upright ? edge.y * view.h / height : bottom;
        v->outline.items[i] = (SDL_Rect){view.x + left - half, view.y + top - half,
                                         right - left + 2 * half, bottom - top + 2 * half};
    }
    set_color(v, UI_ACCENT);
    SDL_RenderFillRects(v->screen, v->outline.items, (int)traced->edges.count);
}

static bool save_screenshot(const viewer *v, const char *path, failure *why) {
    image shot = {0};
    SDL_Rect all = {0, 0, (int)v->size.x, (int)v->size.y};
    bool ok = image_create(&shot, (uint32_t)all.w, (uint32_t)all.h, PIXELS_RGBA8, why) &&
              (SDL_RenderReadPixels(v->screen, &all, SDL_PIXELFORMAT_RGBA32, shot.pixels,
                                    4 * all.w) == 0 ||
               SDL_FAILED(why, "cannot read the window")) &&
              image_write(path, &shot, why);
    image_free(&shot);
    return ok;
}

bool window_draw(viewer *v, const char *screenshot, failure *why) {
    view_frame *shown = &v->editor.shown;
    set_title(v);
    if (!screenshot && SDL_GetWindowFlags(v->window) & SDL_WINDOW_MINIMIZED)
        return true;
    if (shown->new_picture && !upload_picture(v, &shown->picture))
        return SDL_FAILED(why, "cannot show the picture");
    if (shown->status.starts != v->shown_starts)
        ++*(shown->status.full_size ? &v->full_views : &v->reduced_views);
    v->shown_starts = shown->status.starts;
    shown->new_picture = shown->new_outline = false;

    SDL_Rect view = {(int)v->view.x, (int)v->view.y, (int)v->view.width, (int)v->view.height};
    set_color(v, UI_BACKDROP);
    if (!v->picture || v->output_shape) // otherwise every pixel is about to be covered
        SDL_RenderClear(v->screen);
    if (v->picture)
        SDL_RenderCopy(v->screen, v->picture, NULL, &view);
    draw_outline(v, view);
    ui_draw();
    bool ok = !screenshot || save_screenshot(v, screenshot, why);
    SDL_RenderPresent(v->screen);
    return ok;
}
