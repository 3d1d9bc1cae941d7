// Where the viewer is shown, and where its input comes from. desktop/ implements this with SDL2,
// and app/web/ with a browser. Each is linked with the rest of the viewer into a module of its own.
//
// A process has one screen. Events are SDL's structs, for which its headers are enough.
#pragma once

#include <SDL_events.h>

#include "device/data/failure.h"

#ifdef __cplusplus
extern "C" {
#endif

struct arguments;
struct editor;
struct image;

typedef struct ui_point {
    float x, y;
} ui_point;

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef uint32_t ui_color; // 0xRRGGBBAA, in sRGB

#define UI_BACKDROP 0x15161affu // where there is no picture and no panel

bool screen_open(const struct arguments *args, failure *why);
void screen_close(void);
// It stays hidden until this is first called.
void screen_show(void);
// Nobody can ever see it, as under SDL's drivers that show nothing.
bool screen_is_unseen(void);
bool screen_is_minimized(void);

typedef struct screen_shape {
    ui_point size;    // in pixels; 0 while that is not known
    ui_point density; // pixels to each of the units that events use
    float scale;      // that the interface should have
} screen_shape;

screen_shape screen_measure(void);
// Only a wish.
void screen_resize(ui_point size);

// Input

// The `file` of a drop is for the caller to free.
bool screen_wait_event(SDL_Event *event, double seconds);
void screen_push_event(SDL_Event event);
bool screen_has_input(void);
// Ends a wait with an SDL_USEREVENT. Any thread may call it.
void screen_wake(void);
// Of the drop that was just taken, in pixels.
ui_point screen_drop_place(void);
// By SDL's names, in any case. Its `sym` is SDLK_UNKNOWN if there is none.
SDL_Keysym screen_key_named(const char *name);

// Lasts until the next call.
const char *screen_read_clipboard(void);
bool screen_write_clipboard(const char *text, failure *why);

// Drawing

typedef struct screen_texture screen_texture;

// Of straight RGBA. NULL if it cannot be made.
screen_texture *screen_texture_create(const void *pixels, uint32_t width, uint32_t height,
                                      bool is_smooth);
// Takes NULL too.
void screen_texture_destroy(screen_texture *made);
ui_point screen_texture_size(screen_texture *made);

typedef struct screen_frame {
    const char *title;
    SDL_Rect view;               // which the picture is stretched over
    bool covers_all;             // with the panels, it leaves no pixel bare
    const struct image *picture; // NULL keeps the last one
    bool is_transparent;         // so it is to be laid over white
    // Of a new picture:
    bool is_new_view, is_full_size; // rather than a refinement, or one made small for speed
    bool is_finished;
    uint32_t last_input; // the timestamp of the last event that it answers
} screen_frame;

// As Dear ImGui lays one out.
typedef struct screen_vertex {
    ui_point at, uv;
    uint32_t color; // the bytes R, G, B and A
} screen_vertex;

typedef struct screen_triangles {
    screen_texture *texture;
    SDL_Rect clip;
    const screen_vertex *vertices;
    const uint16_t *indices;
    uint32_t vertex_count, index_count;
} screen_triangles;

bool screen_begin_frame(const screen_frame *frame, failure *why);
void screen_fill(const SDL_Rect *areas, uint32_t count, ui_color color);
void screen_draw(const screen_triangles *batch);
// What has been drawn, into an RGBA image of the screen's size.
bool screen_read(struct image *shot, failure *why);
void screen_end_frame(void);

// What a screen on another machine adds.
typedef struct screen_link {
    bool (*is_connected)(void);
    // Has the user choose files there, which then arrive as drops.
    void (*ask_for_files)(void);
    // A folder goes as a zip file. Shows its own result or error.
    bool (*send_file)(struct editor *e, const char *path);
} screen_link;

// NULL on the desktop.
const screen_link *screen_get_link(void);

#ifdef __cplusplus
}
#endif
