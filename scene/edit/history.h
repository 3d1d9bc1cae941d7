// A scene under edit, and the few elementary changes from which every edit is made.
//
// Changes gather in a pending step until it is committed or rolled back. Each one records only what
// it displaced, so undo takes memory in proportion to the edit and not to the scene.
#pragma once

#include "scene/revisions.h"

// False when out of memory.
bool index_list_copy(index_list *to, const index_list *from);

typedef struct edit_step {
    const char *label; // for "Undo Move"; a string literal
    ARRAY(struct edit_record) records;
    index_list selection; // as it was on the other side of the step
    uint64_t id;
} edit_step;

// Zeroed around a scene, it is ready for use.
typedef struct draft {
    scene scene;
    index_list selection;           // ascending, and none is inside another; undo restores it
    uint32_t first_vacant_material; // none before it is vacant
    bool may_have_unused_images;
    ARRAY(edit_step) steps;
    uint32_t applied; // steps from here on have been undone
    edit_step pending;
    // For an editor, whose scene's `camera` is only a working view: which of the `cameras` makes
    // the pictures, if there are any.
    uint32_t output_camera;
    // The time at which it is shown. Then, a change to what has keys sets a key. Not saved.
    bool has_playhead;
    double playhead;
    bool was_overruled; // a change at rest was to something that has keys; for the editor to clear
} draft;

// A shallow copy of its scene, at the playhead if it has one.
static inline scene draft_now(const draft *d) {
    return d->has_playhead ? scene_at(&d->scene, d->playhead) : d->scene;
}

// Frees the scene too.
void draft_free(draft *d);

// Equal for equal content: tells whether undo and redo have come back to a saved state.
uint64_t draft_state(const draft *d);

// Makes the pending changes one step, if there are any, and forgets the steps that were undone.
void edit_commit(draft *d, const char *label);
// For those who want no undo: keeps the pending changes if `ok`, which it returns, and else takes
// them back. Then frees the images that are left unused.
bool edit_finish(draft *d, bool ok);
// Takes the pending changes back.
void edit_roll_back(draft *d);

// Both roll back first, and give the step's label, or NULL if there is none to take.
const char *edit_undo(draft *d);
const char *edit_redo(draft *d);

// The changes below fail only for want of memory; roll back then. Setting one thing many
// times in a row, as a slider does, is recorded once.

// The object keeps its id and its parent. A group with children must stay a group.
bool edit_set_object(draft *d, uint32_t object, const scene_object *value, failure *why);
bool edit_set_pose(draft *d, uint32_t object, pose placed, failure *why);

// These take whole subtrees, and leave the selection to the caller. The parents in `objects` are
// indices as they will be afterwards, and each with an id of 0 gets a new one. Groups that would
// nest too deep are refused.
bool edit_insert_objects(draft *d, uint32_t at, const scene_object *objects, uint32_t count,
                         failure *why);
bool edit_remove_objects(draft *d, uint32_t first, uint32_t end, failure *why);

bool edit_set_material(draft *d, uint32_t index, const scene_material *value, failure *why);
bool edit_set_texture_record(draft *d, uint32_t index, const texture *value, failure *why);

// Undoing a change to the lens alone leaves the camera wherever it has gone since.
bool edit_set_camera(draft *d, const camera *value, failure *why);
bool edit_set_camera_motion(draft *d, camera_motion value, failure *why);
// Puts `added`, which may be NULL, in the place of so many named cameras from `first` on.
bool edit_splice_cameras(draft *d, uint32_t first, uint32_t removed, const named_camera *added,
                         uint32_t output_camera, failure *why);
bool edit_set_environment(draft *d, const environment *value, failure *why);
bool edit_set_settings(draft *d, const render_settings *value, failure *why);
bool edit_set_up_axis(draft *d, up_axis value, failure *why);

// Looking around is no edit, so this is part of no step, and undo leaves it alone. The camera then
// follows no model's.
void edit_look_through(draft *d, camera view);
