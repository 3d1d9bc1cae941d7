// Draws for the browser.
#include "app/web/web.h"

screen_texture *screen_texture_create(const void *pixels, uint32_t width, uint32_t height,
                                      bool is_smooth) {
    return canvas_make_texture(&web.stream.interface, pixels, width, height, is_smooth);
}

void screen_texture_destroy(screen_texture *made) {
    if (made)
        canvas_retire_texture(&web.stream.interface, made);
}

ui_point screen_texture_size(screen_texture *made) {
    return (ui_point){(float)made->picture.width, (float)made->picture.height};
}

bool screen_begin_frame(const screen_frame *frame, failure *why) {
    return stream_begin_frame(&web.stream, frame, web.shape.size, why);
}

void screen_fill(const SDL_Rect *areas, uint32_t count, ui_color color) {
    for (uint32_t i = 0; i < count; i++)
        canvas_fill(&web.stream.interface, areas[i], color);
}

void screen_draw(const screen_triangles *batch) {
    canvas_draw(&web.stream.interface, batch);
}

bool screen_read(image *shot, failure *why) {
    (void)why;
    stream_read(&web.stream, shot);
    return true;
}

// The frame goes when the link is free, which the wait for input watches for.
void screen_end_frame(void) {}
