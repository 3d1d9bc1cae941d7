#include "tests/faults/editing.h"

#include <stdio.h>

#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/arrange.h"
#include "app/editor/file_actions.h"
#include "app/editor/heartbeat.h"
#include "app/editor/library.h"
#include "app/editor/material_actions.h"
#include "app/editor/time_actions.h"
#include "scene/edit/pose.h"

#define TRY(action) ((action) || (strstr(e->why.message, "out of memory") && (action)))

static bool select_objects(editor *e, uint32_t first, uint32_t end) {
    e->notice.is_error = false;
    editor_select_range(e, first, end);
    return !e->notice.is_error;
}

static bool move_selection(editor *e) {
    return editor_conclude(e, "Move", edit_move(&e->document.draft, d3(0, 1, 0), &e->why));
}

static bool edit_objects(editor *e) {
    return TRY(editor_import(e, "parts.obj")) && TRY(editor_split(e)) && TRY(editor_duplicate(e)) &&
           TRY(editor_ungroup(e)) && TRY(move_selection(e)) && TRY(editor_hide(e)) &&
           TRY(editor_group(e)) && TRY(editor_adjust_name(e, "Copies")) &&
           TRY(editor_reparent(e, 2)) && TRY(editor_add(e, ADD_SPOT_LIGHT)) &&
           TRY(editor_delete(e)) && TRY(editor_show_all(e));
}

static bool edit_materials(editor *e) {
    material plain = material_default();
    return TRY(editor_add(e, SHAPE_box)) && TRY(editor_new_material(e, &plain)) &&
           TRY(select_objects(e, 3, 4)) &&
           TRY(editor_choose_texture(e, TEXTURE_COLOR, "picture.png")) &&
           TRY(editor_use_library(e, 0)) && TRY(editor_adjust_material_name(e, "Floor")) &&
           TRY(editor_remove_unused_materials(e)) &&
           TRY(editor_choose_environment(e, "picture.pfm"));
}

static bool arrange_and_key(editor *e) {
    return TRY(editor_make_array(e, (uint32_t[]){3, 1, 1}, d3(2, 0, 0))) &&
           TRY(editor_align(e, 1, 0)) && TRY(editor_drop_to_floor(e)) &&
           TRY(editor_set_key(e, KEYS_OF_SELECTION)) && TRY(move_selection(e)) &&
           TRY(editor_set_key(e, KEYS_OF_CAMERA));
}

static bool edit_and_travel(editor *e) {
    if (!edit_objects(e) || !edit_materials(e) || !arrange_and_key(e))
        return false;
    while (editor_undo(e))
        ;
    if (!TRY(editor_save(e, "out/undone.json")))
        return false;
    while (editor_redo(e))
        ;
    return TRY(editor_save(e, "out/redone.json"));
}

static bool wait_for_picture(editor *e) {
    while (!editor_is_current(e) || !e->shown.status.finished) {
        editor_update(e, 0.001);
        if (e->notice.is_error)
            return false;
    }
    return true;
}

static bool render_edits(editor *e) {
    renderer *r;
    e->document.draft.scene.settings.samples = 1;
    e->autosaved_at = INFINITY; // whether an autosave falls due must not depend on timing
    return renderer_create(&(raysmith_renderer_desc){.device = RAYSMITH_DEVICE_CPU, .threads = 2},
                           &r, &e->why) &&
           editor_start(e, r, &e->why) && wait_for_picture(e) && editor_import(e, "faces.ply") &&
           wait_for_picture(e) && move_selection(e) && editor_save_picture(e, "out/view.png") &&
           wait_for_picture(e);
}

static bool add_a_box(editor *e) {
    return editor_add(e, SHAPE_box);
}

static bool autosave_and_edit(editor *e) {
    bool ok = editor_set_hidden(e, 0, true);
    editor_tend_files(e, INFINITY);
    return ok && e->autosave.writing.threaded && edit_and_travel(e);
}

static bool with_editor(bool (*actions)(editor *e), bool keep_unsaved, failure *why) {
    editor e = {.width = 8, .height = 6, .ui_scale = 1};
    if (!document_open(&e.document, "", NULL, why))
        return false;
    bool ok = actions(&e);
    editor_free(&e, ok && keep_unsaved);
    *why = e.why;
    return ok && !e.notice.is_error;
}

bool edit_undo_and_save(failure *why) {
    return with_editor(edit_and_travel, false, why);
}

bool edit_while_rendering(failure *why) {
    return with_editor(render_edits, false, why);
}

bool edit_while_autosaving(failure *why) {
    return with_editor(autosave_and_edit, false, why);
}

bool leave_an_autosave(failure *why) {
    return with_editor(add_a_box, true, why);
}
