// Opening, saving and quitting, with the questions that come first.
#include <stdio.h>

#include "app/editor/actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/material_actions.h"
#include "app/editor/pointer.h"
#include "app/viewer/viewer.h"
#include "scene/file/scene_file.h"
#include "scene/open/open.h"

void viewer_carry_out_intent(viewer *v) {
    intent wanted = v->intent;
    v->intent = INTENT_NONE;
    if (wanted == INTENT_OPEN)
        editor_open(&v->editor, v->intent_path);
    if (wanted == INTENT_RELOAD)
        editor_reload(&v->editor);
    v->done |= wanted == INTENT_QUIT;
}

void viewer_ask(viewer *v, intent wanted, const char *path) {
    pointer_cancel(&v->editor);
    v->intent = wanted;
    snprintf(v->intent_path, sizeof v->intent_path, "%s", path);
    if (document_is_modified(&v->editor.document))
        v->dialog = DIALOG_UNSAVED;
    else
        viewer_carry_out_intent(v);
}

void viewer_browse(viewer *v, file_purpose purpose, texture_slot slot) {
    file_browser_open(&v->browser, purpose, slot, v->editor.document.path);
    v->dialog = DIALOG_FILE;
}

void viewer_save(viewer *v, bool choose_name) {
    editor *e = &v->editor;
    if (choose_name || !document_has_scene_file(&e->document))
        viewer_browse(v, FILE_SAVE, 0);
    else if (editor_save(e, e->document.path))
        viewer_carry_out_intent(v);
    else
        v->intent = INTENT_NONE;
}

void viewer_take_file(viewer *v, const char *path) {
    editor *e = &v->editor;
    uint32_t active = editor_active_object(e);
    pointer_cancel(e);
    bool is_sky = path_has_extension(path, ".hdr") || path_has_extension(path, ".exr");
    if (path_is_scene_file(path))
        viewer_ask(v, INTENT_OPEN, path);
    else if (!file_suits(FILE_TEXTURE, path))
        editor_import(e, path);
    else if (!is_sky && active != NO_INDEX &&
             object_has_one_material(&e->document.draft.scene, active))
        editor_choose_texture(e, TEXTURE_COLOR, path);
    else
        editor_choose_environment(e, path);
}
