// The window around an editor, and the state of its panels.
#pragma once

#include "app/console/flags.h"
#include "app/editor/output_actions.h"
#include "app/editor/swatches.h"
#include "app/viewer/panels/file_browser.h"
#include "app/viewer/script.h"
#include "app/viewer/ui/ui.h"

#define OUTLINER_EMS 14.5f
#define INSPECTOR_EMS 21.5f
#define STATUS_EMS 1.7f
#define TIMELINE_EMS 7.3f

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_FILE,
    DIALOG_UNSAVED,
    DIALOG_HELP,
    DIALOG_RECOVER,
    DIALOG_FAILURE,
    DIALOG_JOB,
    DIALOG_ARRAY
} dialog;

// What would lose unsaved work, and so waits for an answer.
typedef enum intent {
    INTENT_NONE,
    INTENT_OPEN, // intent_path, or for "" a new scene
    INTENT_RELOAD,
    INTENT_QUIT
} intent;

typedef struct input {
    ui_point mouse;
    unsigned modifiers; // SDL's
    unsigned flying;    // a bit for each key that is held
    SDL_Event next;     // taken from the queue, and kept for a frame of its own; or of type 0
    SDL_Event press;    // this frame's button or wheel, for the view if no panel wants it
    double clicked_at;
    bool close_was_asked;
} input;

typedef struct dropped_file {
    char *path;
    bool is_in_view;
    vec2 at;
} dropped_file;

typedef struct viewer {
    editor editor;
    raysmith_renderer_desc device;
    bool done, keep_unsaved;

    bool is_open;
    ARRAY(SDL_Rect) outline;
    ui_point size;      // of the window, in pixels
    ui_point density;   // pixels to each of the system's units
    ui_rect area, view; // between the panels, and the picture's part of that
    float zoom;         // of the interface, as the user has set it
    float outliner_ems;
    bool panels_hidden, output_shape, timeline_shown;
    uint64_t shown_starts, full_views, reduced_views; // new views drawn, at full size and not

    input input;
    script script;
    ARRAY(dropped_file) dropped; // that wait for their turn

    dialog dialog;
    intent intent;
    char intent_path[PATH_MAX];
    file_browser browser;
    bool dismissing; // Escape was pressed in the dialog
    bool failure_dismissed, missing_dismissed;
    render_order order;      // as the dialog has it
    screen_texture *preview; // of the job, or NULL
    double array_counts[3], array_spacing[3];
    double timeline_span, grabbed_frame;
    swatches swatches;
    screen_texture *swatch_textures[LIBRARY_SIZE];
    uint32_t tab, inspected;
    unsigned open_textures; // a bit for each slot whose settings show
    bool renaming;
    uint32_t revealed, anchor; // objects: the outliner's last scroll, and its last plain click
} viewer;

// files.c
// Carries out the intent, after asking about any unsaved work.
void viewer_ask(viewer *v, intent wanted, const char *path);
void viewer_carry_out_intent(viewer *v);
// Saves, by way of the file browser if need be, and then carries out any intent.
void viewer_save(viewer *v, bool choose_name);
void viewer_browse(viewer *v, file_purpose purpose, texture_slot slot);
// Asks where to render a picture, or a film.
void viewer_render(viewer *v, bool is_film);
// Does the natural thing with a file that was dropped at that point of the window, once the editor
// is free.
void viewer_drop_file(viewer *v, const char *path, ui_point at);
void viewer_take_dropped_files(viewer *v);
// Frees what the panels hold, but not the editor, the script or the window.
void viewer_free_panels(viewer *v);

// window.c
bool window_open(viewer *v, const arguments *args, failure *why);
void window_close(viewer *v);
// Takes up changes to the window's size and scale, and places the view.
bool window_lay_out(viewer *v, failure *why);
// Asks for a window in which the view is this large.
void window_fit_view(viewer *v, uint32_t width, uint32_t height);

// draw.c
// Draws the last frame of the panels over the picture. With a `screenshot`, saves it there too.
bool window_draw(viewer *v, const char *screenshot, failure *why);

// input.c
// Takes events, waiting up to `seconds` for the first, as far as the next press or release: each of
// those needs a frame to itself. False if there were none.
bool input_gather(viewer *v, double seconds);
// After the panels have had their turn, gives the view what they did not want.
void input_apply(viewer *v, double seconds);
bool input_is_waiting(const viewer *v);

// script_run.c
// Runs commands until one must wait for a frame or for input, and sets `ran` if there were any.
bool script_advance(viewer *v, bool *ran, failure *why);
