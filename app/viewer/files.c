// Opening, saving and quitting, with the questions that come first.
#include <stdio.h>

#include "app/editor/add_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/job.h"
#include "app/editor/material_actions.h"
#include "app/editor/open_actions.h"
#include "app/editor/pointer.h"
#include "app/editor/time_actions.h"
#include "app/viewer/viewer.h"
#include "scene/file/scene_file.h"
#include "scene/util/paths.h"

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
    const job *busy = v->editor.job;
    if (busy && !busy->kind->stands_alone) { // it may hold hours of work
        editor_notify(&v->editor, "%s %s is not finished yet", busy->kind->verb,
                      path_file_name(busy->path));
        return;
    }
    pointer_cancel(&v->editor);
    editor_cancel_job(&v->editor);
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

void viewer_render(viewer *v, bool is_film) {
    v->order = (render_order){.is_film = is_film,
                              .last_frame = is_film ? editor_last_frame(&v->editor) : 0};
    viewer_browse(v, is_film ? FILE_FILM : FILE_PICTURE, 0);
}

static void take_file(viewer *v, dropped_file file) {
    editor *e = &v->editor;
    uint32_t shown;
    pointer_cancel(e);
    bool is_sky = path_has_extension(file.path, ".hdr") || path_has_extension(file.path, ".exr");
    if (path_is_scene_file(file.path))
        viewer_ask(v, INTENT_OPEN, file.path);
    else if (!file_suits(FILE_TEXTURE, file.path))
        editor_import_at(e, file.path, file.is_in_view ? &file.at : NULL);
    else if (!is_sky && editor_shown_material(e, &shown))
        editor_choose_texture(e, TEXTURE_COLOR, file.path);
    else
        editor_choose_environment(e, file.path);
}

void viewer_take_dropped_files(viewer *v) {
    while (v->dropped.count && !v->editor.job) {
        dropped_file first = v->dropped.items[0];
        memmove(v->dropped.items, v->dropped.items + 1, --v->dropped.count * sizeof first);
        take_file(v, first);
        free(first.path);
    }
}

void viewer_drop_file(viewer *v, const char *path, ui_point at) {
    vec2 pixel = v2(at.x - v->view.x, at.y - v->view.y);
    pixel_box view = {{0, 0}, {v->view.width, v->view.height}};
    dropped_file file = {strdup(path), pixel_box_holds(view, pixel), pixel};
    if (!file.path || !ARRAY_PUSH(v->dropped, file)) {
        free(file.path);
        editor_check(&v->editor, FAIL_OUT_OF_MEMORY(&v->editor.why));
    }
    viewer_take_dropped_files(v);
}

void viewer_free_panels(viewer *v) {
    while (v->dropped.count)
        free(v->dropped.items[--v->dropped.count].path);
    ARRAY_FREE(v->dropped);
    ARRAY_FREE(v->browser.entries);
    swatches_free(&v->swatches);
    for (size_t i = 0; i < LIBRARY_SIZE; i++)
        screen_texture_destroy(v->swatch_textures[i]);
    screen_texture_destroy(v->preview);
}
