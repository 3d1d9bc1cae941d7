// The editor's state. It knows no window: panels read it, and call the actions.
#pragma once

#include "app/editor/autosave.h"
#include "app/editor/document.h"
#include "app/editor/pointer_state.h"
#include "app/editor/render_thread.h"
#include "app/editor/summary.h"

typedef struct editor_hooks {
    void (*wake)(void); // from another thread: editor_update has something to take
    void (*report)(const char *notice);
} editor_hooks;

typedef struct notice {
    char text[sizeof(failure)];
    bool is_error;
    double time;
} notice;

// A newer state of a scene that another program keeps changing; see follow.h.
typedef struct scene_update {
    bool is_under_way, is_held_up, overrules_edits;
    char path[PATH_MAX];
    scene_overrides overrides;
    task reading;
    document read;
    failure why;
    uint64_t count;        // of those that were taken
    uint64_t last_request; // to the renderer, before the last was taken
} scene_update;

// With nothing but `document` filled in, it can take actions; rendering needs editor_start.
typedef struct editor {
    document document;
    editor_hooks hooks;
    failure why; // for actions to fail into
    notice notice;
    bool probe_failed;     // during the edit under way; see surfaces.h
    const char *adjusting; // the label of the pending step, while a slider is held

    uint32_t width, height; // of the view, in pixels
    double ui_scale;
    view_mode mode;
    uint32_t last_input; // the window's mark of it, by which a picture's delay can be told
    pointer pointer;
    scene_summary summary;
    uint64_t selection_number;            // rises with each change to the selection alone
    uint32_t chosen_material, chosen_for; // ids: one to edit, of the several that an object shows

    bool paused;
    bool is_playing;
    double played_from, played_at; // a playhead, and the clock's time then

    struct job *job, *abandoned_jobs;
    bool job_failed; // the last that ended; `why` has its cause

    render_thread *thread;
    view_request posted;
    view_frame shown;
    char picture_path[PATH_MAX]; // to be written as soon as its pixels are ready
    char last_output[PATH_MAX];  // the picture, film, pack or export that was last made, or ""
    scene_update update;

    autosave autosave;
    uint64_t autosaved_state;
    double autosaved_at, watched_at;
    char recoverable[PATH_MAX]; // an autosave to offer, or ""
    bool changed_on_disk;       // and reloading would lose edits
    failure reload_error;       // STATUS_OK, or why the file on disk is not what is shown
} editor;

// The first of the selection, which the inspector shows; NO_INDEX if there is none.
uint32_t editor_active_object(const editor *e);
// Ends any open step. If nothing is selected, shows that as an error.
bool editor_need_selection(editor *e);

viewport editor_viewport(const editor *e);
// Looking around is no edit, and leaves the scene's cameras where they are.
void editor_look(editor *e, camera view);
// Keeps the view on the output camera, if it is there, after that or the time has changed.
void editor_follow_camera(editor *e);

const scene_summary *editor_summary(editor *e);
dbox editor_selection_bounds(editor *e);

__attribute__((format(printf, 2, 3))) void editor_notify(editor *e, const char *format, ...);
// The scene's, from the one at `first` on.
void editor_show_warnings(editor *e, uint32_t first);
// Shows e->why unless `ok`, which it returns.
bool editor_check(editor *e, bool ok);

// Ends an edit that reported into e->why: as one undoable step, or as an error and no change.
bool editor_conclude(editor *e, const char *label, bool ok);
// Likewise, but the step stays open for more of the same until editor_settle.
bool editor_adjust(editor *e, const char *label, bool ok);
void editor_settle(editor *e);
// Takes an open step back.
void editor_withdraw(editor *e);
void editor_note_output(editor *e, const char *path);
// After a save or a load.
void editor_mark_in_step_with_disk(editor *e);
