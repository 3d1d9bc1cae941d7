// Draws the picture, its outline and the panels into the window.
#include <stdio.h>

#include "app/viewer/viewer.h"
#include "scene/images/write.h"

static void set_title(const viewer *v) {
    char title[NAME_MAX + 32];
    snprintf(title, sizeof title, "%.*s%s - raysmith", NAME_MAX, document_name(&v->editor.document),
             document_is_modified(&v->editor.document) ? "*" : "");
    if (strcmp(title, SDL_GetWindowTitle(v->window)) != 0)
        SDL_SetWindowTitle(v->window, title);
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
