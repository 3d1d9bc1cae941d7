// The file browser as a dialog: what it asks besides a name, and what is done with the answer.
#include "app/editor/add_actions.h"
#include "app/editor/camera_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/open_actions.h"
#include "app/viewer/panels/panels.h"

static bool take_chosen_file(viewer *v, const char *path) {
    editor *e = &v->editor;
    switch (v->browser.purpose) {
    case FILE_OPEN:
        viewer_ask(v, INTENT_OPEN, path);
        return true;
    case FILE_IMPORT:
        return editor_import(e, path);
    case FILE_SAVE:
        if (!editor_save(e, path))
            return false;
        viewer_carry_out_intent(v);
        return true;
    case FILE_TEXTURE:
        return editor_choose_texture(e, v->browser.slot, path);
    case FILE_ENVIRONMENT:
        return editor_choose_environment(e, path);
    case FILE_PACK:
        return editor_pack(e, path);
    case FILE_EXPORT:
        return editor_export(e, path);
    case FILE_SEARCH:
        return editor_find_files(e, path);
    case FILE_DOWNLOAD:
        return screen_get_link()->send_file(e, path);
    default:
        return editor_render(e, path, v->order);
    }
}

static void render_rows(void *context) {
    viewer *v = context;
    editor *e = &v->editor;
    const named_camera *output = document_camera(&e->document);
    if (output &&
        ui_begin_choice("From", v->order.from_view ? "The view" : camera_label(output), 0)) {
        v->order.from_view &= !ui_option(camera_label(output), !v->order.from_view);
        v->order.from_view |= ui_option("The view", v->order.from_view);
        ui_end_choice();
    }
    property_row(e, SUBJECT_RENDER, "size", "Size", 2);
    property_row(e, SUBJECT_RENDER, "spp", "Samples", 0);
    property_row(e, SUBJECT_RENDER, "denoise", "Denoise", 0);
    if (!v->order.is_film)
        return;
    double frames[] = {v->order.first_frame, v->order.last_frame};
    ui_numbers("Frames", frames, 2, 0.2, 0, 1e6, "%.0f");
    v->order.first_frame = (uint32_t)fmin(fmax(frames[0], 0), 1e6);
    v->order.last_frame = (uint32_t)fmin(fmax(frames[1], 0), 1e6);
    v->browser.first_frame = v->order.first_frame;
    property_slider(e, SUBJECT_RENDER, "shutter", "Motion blur", 0, 1);
    ui_tooltip("The share of a frame for which the shutter is open");
}

bool file_dialog(viewer *v) {
    char path[PATH_MAX];
    bool renders = v->browser.purpose == FILE_PICTURE || v->browser.purpose == FILE_FILM;
    browser_answer answer =
        v->dismissing ? BROWSER_CANCELLED
                      : file_browser_run(&v->browser, renders ? render_rows : NULL, v, path);
    if (answer == BROWSER_CANCELLED)
        v->intent = INTENT_NONE;
    if (answer != BROWSER_CHOSE || take_chosen_file(v, path))
        return answer != BROWSER_BROWSING;
    v->browser.problem = v->editor.why;
    return false;
}
