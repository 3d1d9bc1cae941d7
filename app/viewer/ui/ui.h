// A small C binding to Dear ImGui: just the widgets that the panels use, in one look.
//
// Positions are the window's pixels. Lengths called `ems` are in heights of a line of text. A label
// may end in "##something" to tell it from another that reads the same.
#pragma once

#include "app/viewer/screen.h"

#ifdef __cplusplus
extern "C" {
#endif

#define UI_TEXT 0xe3e5e9ffu
#define UI_DIM 0x8f95a1ffu
#define UI_ACCENT 0xffa53cffu
#define UI_ERROR 0xff8577ffu
#define UI_AXIS_COLOR(axis) ((axis) == 0 ? 0xf0505affu : (axis) == 1 ? 0x82d23cffu : 0x4696faffu)

#define UI_MENU_BAR_EMS 2.1f

// Frames (backend.cpp)

void ui_start(void);
void ui_stop(void);
// Between frames. False if the font's texture cannot be made.
bool ui_set_scale(float scale);
// For keys, text, buttons and the wheel.
void ui_feed(const SDL_Event *event);
void ui_begin_frame(ui_point window_size, ui_point mouse, unsigned sdl_modifiers, float seconds);
void ui_end_frame(void);
void ui_draw(void);

bool ui_wants_mouse(void);
// A field is being typed in, a slider is held, or a menu or dialog is open.
bool ui_wants_keys(void);
bool ui_is_holding(void);
bool ui_enter_was_pressed(void);
float ui_ems(float ems);

// For scripts: watches the coming frames for a widget, and then says where it was last seen.
void ui_seek(const char *label);
bool ui_found(ui_point *center);
// These offer ui_seek a place, and the last widget.
void ui_mark(const char *label, ui_point center);
void ui_mark_last(const char *label);

// Containers (containers.cpp). Call the matching end only after a true.

bool ui_begin_panel(const char *name, ui_rect place, bool is_bar);
// Sized by its content. `anchor` is the middle of its top edge, or else of its bottom.
bool ui_begin_card(const char *name, ui_point anchor, bool from_top, bool takes_mouse);
void ui_end_panel(void);
// An edge that can be dragged sideways. True while it is.
bool ui_divider(const char *name, ui_rect place);
// Blocks everything else for as long as it is called.
bool ui_begin_dialog(const char *title, float width_ems);
void ui_end_dialog(bool close);
bool ui_begin_menu_bar(void);
void ui_end_menu_bar(void);
bool ui_begin_menu(const char *label);
void ui_end_menu(void);
bool ui_menu_item(const char *label, const char *keys, bool checked, bool enabled);
// Opens on a right click in the panel or scrolling area.
bool ui_begin_context_menu(void);
void ui_end_context_menu(void);
// A row of equal buttons; `names` ends with NULL. True if one was pressed.
bool ui_tabs(const char *const *names, uint32_t *chosen, bool has_choice);
bool ui_section(const char *title, bool starts_open);
// A scrolling area. A height of 0 takes what is left.
void ui_begin_scroll(const char *name, float height_ems, bool sunken);
void ui_end_scroll(void);
void ui_push_id(uint32_t id);
void ui_pop_id(void);

// Widgets (widgets.cpp). Those with a value put their label on the left, and are true on a change.

__attribute__((format(printf, 2, 3))) void ui_text(ui_color color, const char *format, ...);
// A width of 0 wraps at the panel's edge.
__attribute__((format(printf, 3, 4))) void ui_paragraph(ui_color color, float width_ems,
                                                        const char *format, ...);
void ui_tooltip(const char *text); // of the last widget
void ui_gap(void);
void ui_rule(void);
// Keeps to the same line: next to the last widget for 0, else that far from the left or, if
// negative, from the right.
void ui_beside(float ems);
void ui_label(const char *label);
// A width of 0 fits the label, and one below 0 leaves that much of the line.
#define UI_FILL (-1e-6f)
bool ui_button(const char *label, float width_ems, bool lit);
bool ui_check(const char *label, bool *on);
// Makes the next labelled widget share its line, with a field this wide.
void ui_narrow(float field_ems);
// From 0 to 1. At 0 it only shows that something goes on.
void ui_progress(double done, double seconds);
bool ui_color_field(const char *label, float srgb[3]);
bool ui_begin_choice(const char *label, const char *current, float width_ems);
bool ui_option(const char *label, bool chosen);
void ui_end_choice(void);

typedef enum ui_typing {
    UI_UNCHANGED,
    UI_TYPED,
    UI_ENTERED
} ui_typing;

ui_typing ui_text_field(const char *label, char *text, size_t size, bool take_focus);
// With no label, but its name as a hint inside, and a button that clears it.
ui_typing ui_search_field(const char *label, char *text, size_t size);

// Numbers (numbers.cpp)

typedef struct ui_edit {
    unsigned changed; // a bit for each number
    bool is_dragged;
    bool is_withdrawn; // what was typed no longer holds, and the number is as it was before
} ui_edit;

// Dragged, or clicked and typed, perhaps as a sum. A `speed` of 0 makes a slider.
ui_edit ui_numbers(const char *label, double *values, uint32_t count, double speed, double min,
                   double max, const char *format);
// True once, after a field was left with a text that is no number.
bool ui_take_refused_text(char *text, size_t size);

// Pictures (pictures.cpp)

// Makes or replaces a texture, which lasts until it is destroyed.
void ui_set_picture(screen_texture **texture, const void *rgba, uint32_t width, uint32_t height);
// As wide as there is room for. Transparent pixels lie over white.
void ui_picture(screen_texture *texture);
// A square with its label below, one of so many to a line. The texture may be NULL.
bool ui_swatch(const char *label, screen_texture *texture, uint32_t index, uint32_t columns,
               bool lit);

// The timeline (track.cpp)

typedef struct ui_track_view {
    double span, now, last; // in frames
} ui_track_view;

typedef enum ui_track_event {
    UI_TRACK_NOTHING,
    UI_TRACK_SCRUBBED,
    UI_TRACK_KEY_GRABBED,
    UI_TRACK_KEY_DRAGGED
} ui_track_event;

// A row of keys, or with NULL for them the ruler. Gives what was done, and at which `frame`.
ui_track_event ui_track(const char *label, ui_track_view view, const double *keys, uint32_t count,
                        double *frame);

typedef enum ui_icon {
    UI_ICON_FOLDER,
    UI_ICON_FILE,
    UI_ICON_SHAPE,
    UI_ICON_MESH,
    UI_ICON_LIGHT
} ui_icon;

// A line of the outliner or of the file browser (row.cpp).
typedef struct ui_row {
    const char *label;
    ui_icon icon;
    uint32_t depth;
    bool selected, dimmed;
    bool in_tree; // has an eye
    bool can_drag;
    bool can_fold, folded, hidden, takes_drops;
} ui_row;

typedef enum ui_row_event {
    UI_ROW_NOTHING,
    UI_ROW_CLICKED,
    UI_ROW_DOUBLE_CLICKED,
    UI_ROW_GRABBED, // by a drag or for its menu
    UI_ROW_FOLD,
    UI_ROW_EYE,
    UI_ROW_DROPPED_ON
} ui_row_event;

// Has only the rows in sight described, so a list may be of any length. Scrolls to `reveal`, if it
// is below `count`. Gives what was done to a row, and that row's index in `touched`.
ui_row_event ui_list(uint32_t count, uint32_t reveal,
                     ui_row (*describe)(const void *context, uint32_t index), const void *context,
                     uint32_t *touched);
// Fills the rest of a list. True if a row was dropped there.
bool ui_drop_area(void);

// Drawing over the picture and under the panels (drawing.cpp)

void ui_clip_overlay(ui_rect area);
void ui_draw_line(const ui_point *points, uint32_t count, ui_color color, float width);
void ui_draw_patch(const ui_point *points, uint32_t count, ui_color color);
void ui_draw_disk(ui_point center, float radius, ui_color color);
void ui_draw_icon(ui_icon icon, ui_point center, ui_color color);
void ui_draw_text(ui_point center, const char *text, ui_color color, ui_color background);

#ifdef __cplusplus
}
#endif
