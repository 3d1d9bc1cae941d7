// Draws in the window, with SDL2's renderer.
#include "app/viewer/desktop/desktop.h"
#include "app/viewer/screen_pixels.h"
#include "scene/image.h"

screen_texture *screen_texture_create(const void *pixels, uint32_t width, uint32_t height,
                                      bool is_smooth) {
    SDL_Texture *made = SDL_CreateTexture(desktop.renderer, SDL_PIXELFORMAT_BGRA32,
                                          SDL_TEXTUREACCESS_STREAMING, (int)width, (int)height);
    void *into;
    int pitch;
    if (made && SDL_LockTexture(made, NULL, &into, &pitch) == 0) {
        // The software renderer blends the screen's own byte order fastest.
        SDL_ConvertPixels((int)width, (int)height, SDL_PIXELFORMAT_RGBA32, pixels, 4 * (int)width,
                          SDL_PIXELFORMAT_BGRA32, into, pitch);
        SDL_UnlockTexture(made);
        SDL_SetTextureBlendMode(made, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(made, is_smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    }
    return (screen_texture *)made;
}

void screen_texture_destroy(screen_texture *made) {
    if (made)
        SDL_DestroyTexture((SDL_Texture *)made);
}

ui_point screen_texture_size(screen_texture *made) {
    int width = 1, height = 1;
    SDL_QueryTexture((SDL_Texture *)made, NULL, NULL, &width, &height);
    return (ui_point){(float)width, (float)height};
}

// The texture has the screen's own byte order and no alpha, so that drawing it is a plain copy.
static bool upload_picture(const image *picture, bool is_transparent) {
    int width = 0, height = 0, pitch;
    if (desktop.picture)
        SDL_QueryTexture(desktop.picture, NULL, NULL, &width, &height);
    if (width != (int)picture->width || height != (int)picture->height) {
        if (desktop.picture)
            SDL_DestroyTexture(desktop.picture);
        desktop.picture =
            SDL_CreateTexture(desktop.renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              (int)picture->width, (int)picture->height);
    }
    void *pixels;
    if (!desktop.picture || SDL_LockTexture(desktop.picture, NULL, &pixels, &pitch) != 0)
        return false;
    for (size_t y = 0, row = picture->width; y < picture->height; y++) {
        const uint32_t *restrict from = (const uint32_t *)picture->pixels + y * row;
        uint32_t *restrict to = (uint32_t *)((char *)pixels + y * (size_t)pitch);
        for (size_t x = 0; x < row; x++)
            to[x] = from[x] << 16 | (from[x] & 0xff00) | (from[x] >> 16 & 0xff);
        if (is_transparent)
            lay_over_white(to, from, row);
    }
    SDL_UnlockTexture(desktop.picture);
    return true;
}

static void set_color(ui_color color) {
    SDL_SetRenderDrawColor(desktop.renderer, (Uint8)(color >> 24), (Uint8)(color >> 16),
                           (Uint8)(color >> 8), 255);
}

bool screen_begin_frame(const screen_frame *frame, failure *why) {
    if (strcmp(frame->title, SDL_GetWindowTitle(desktop.window)) != 0)
        SDL_SetWindowTitle(desktop.window, frame->title);
    if (frame->picture && !upload_picture(frame->picture, frame->is_transparent))
        return SDL_FAILED(why, "cannot show the picture");
    set_color(UI_BACKDROP);
    if (!desktop.picture || !frame->covers_all)
        SDL_RenderClear(desktop.renderer);
    if (desktop.picture)
        SDL_RenderCopy(desktop.renderer, desktop.picture, NULL, &frame->view);
    return true;
}

void screen_fill(const SDL_Rect *areas, uint32_t count, ui_color color) {
    set_color(color);
    SDL_RenderFillRects(desktop.renderer, areas, (int)count);
}

// Large, opaque and untextured.
static bool is_plain_rectangle(const screen_vertex *vertices, const uint16_t *at, SDL_FRect *area) {
    const screen_vertex *a = &vertices[at[0]], *c = &vertices[at[2]];
    *area = (SDL_FRect){a->at.x, a->at.y, c->at.x - a->at.x, c->at.y - a->at.y};
    return area->w > 32 && area->h > 16 && a->uv.x == c->uv.x && a->color >> 24 == 255 &&
           is_rectangle(vertices, at);
}

// Plain rectangles are filled apart. As triangles, SDL's software renderer would blend each of
// their pixels, at milliseconds a panel.
void screen_draw(const screen_triangles *batch) {
    const screen_vertex *vertices = batch->vertices;
    const uint16_t *next = batch->indices, *end = next + batch->index_count;
    SDL_RenderSetClipRect(desktop.renderer, &batch->clip);
    while (next < end) {
        const uint16_t *stop = next;
        SDL_FRect area = {0};
        while (stop < end && (end - stop < 6 || !is_plain_rectangle(vertices, stop, &area)))
            stop += 3;
        if (stop > next)
            SDL_RenderGeometryRaw(desktop.renderer, (SDL_Texture *)batch->texture, &vertices->at.x,
                                  sizeof *vertices, (const SDL_Color *)&vertices->color,
                                  sizeof *vertices, &vertices->uv.x, sizeof *vertices,
                                  (int)batch->vertex_count, next, (int)(stop - next), sizeof *next);
        if (stop == end)
            break;
        set_color(__builtin_bswap32(vertices[*stop].color));
        SDL_RenderFillRectF(desktop.renderer, &area);
        next = stop + 6;
    }
    SDL_RenderSetClipRect(desktop.renderer, NULL);
}

bool screen_read(image *shot, failure *why) {
    SDL_Rect all = {0, 0, (int)shot->width, (int)shot->height};
    return SDL_RenderReadPixels(desktop.renderer, &all, SDL_PIXELFORMAT_RGBA32, shot->pixels,
                                4 * all.w) == 0 ||
           SDL_FAILED(why, "cannot read the window");
}

void screen_end_frame(void) {
    SDL_RenderPresent(desktop.renderer);
}
