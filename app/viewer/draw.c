// Draws the picture, its outline and the panels into the window.
#include <stdio.h>

#include "app/viewer/viewer.h"
#include "scene/images/write.h"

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
    screen_fill(v->outline.items, traced->edges.count, UI_ACCENT);
}

static bool save_screenshot(const viewer *v, const char *path, failure *why) {
    image shot = {0};
    bool ok = image_create(&shot, (uint32_t)v->size.x, (uint32_t)v->size.y, PIXELS_RGBA8, why) &&
              screen_read(&shot, why) && image_write(path, &shot, why);
    image_free(&shot);
    return ok;
}

bool window_draw(viewer *v, const char *screenshot, failure *why) {
    const document *doc = &v->editor.document;
    view_frame *shown = &v->editor.shown;
    if (!screenshot && screen_is_minimized())
        return true;
    char title[NAME_MAX + 32];
    snprintf(title, sizeof title, "%.*s%s - raysmith", NAME_MAX, document_name(doc),
             document_is_modified(doc) ? "*" : "");
    screen_frame frame = {
        .title = title,
        .view = {(int)v->view.x, (int)v->view.y, (int)v->view.width, (int)v->view.height},
        .covers_all = !v->output_shape,
        .picture = shown->new_picture ? &shown->picture : NULL,
        .is_transparent = doc->draft.scene.settings.transparent,
        .is_new_view = shown->status.starts != v->shown_starts,
        .is_full_size = shown->status.full_size,
        .is_finished = shown->status.finished,
        .last_input = shown->status.last_input};
    if (!screen_begin_frame(&frame, why))
        return false;
    if (frame.is_new_view)
        ++*(frame.is_full_size ? &v->full_views : &v->reduced_views);
    v->shown_starts = shown->status.starts;
    shown->new_picture = shown->new_outline = false;

    draw_outline(v, frame.view);
    ui_draw();
    bool ok = !screenshot || save_screenshot(v, screenshot, why);
    screen_end_frame();
    return ok;
}
