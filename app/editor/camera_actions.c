#include "app/editor/camera_actions.h"

#include "app/editor/names.h"
#include "scene/edit/keys.h"
#include "scene/file/schema.h"

const char *camera_label(const named_camera *listed) {
    return listed->name ? listed->name : "Scene camera";
}

static const char *name_of_camera(const scene *s, uint32_t index) {
    return s->cameras.items[index].name;
}

static bool name_camera(editor *e, named_camera *named, const char *wanted) {
    scene *s = &e->document.draft.scene;
    named->name = unused_name(s, name_of_camera, s->cameras.count, wanted);
    return named->name || FAIL_OUT_OF_MEMORY(&e->why);
}

static bool need_camera(editor *e) {
    return document_camera(&e->document) ||
           FAIL(&e->why, STATUS_USAGE, "The scene has no camera yet: use Add camera");
}

bool set_output_camera(editor *e, const named_camera *changed) {
    draft *d = &e->document.draft;
    return edit_splice_cameras(d, d->output_camera, 1, changed, d->output_camera, &e->why);
}

// Only the output camera can be saved without a name.
static bool name_the_unnamed(editor *e) {
    const named_camera *own = document_camera(&e->document);
    if (!own || own->name)
        return true;
    named_camera named = *own;
    return name_camera(e, &named, camera_label(own)) && set_output_camera(e, &named);
}

static bool append(editor *e, named_camera added) {
    draft *d = &e->document.draft;
    uint32_t count = d->scene.cameras.count;
    e->document.in_camera = name_the_unnamed(e) &&
                            name_camera(e, &added, added.name ? added.name : "Camera") &&
                            edit_splice_cameras(d, count, 0, &added, count, &e->why);
    return e->document.in_camera;
}

bool editor_copy_camera(editor *e, const named_camera *original) {
    editor_settle(e);
    return editor_conclude(e, "Add camera", append(e, *original));
}

bool editor_add_camera(editor *e) {
    if (!editor_copy_camera(e, &(named_camera){.view = e->document.draft.scene.camera}))
        return false;
    editor_notify(e, "%s keeps this view. Look around freely; 0 comes back to it",
                  camera_label(document_camera(&e->document)));
    return true;
}

bool editor_choose_camera(editor *e, uint32_t index) {
    draft *d = &e->document.draft;
    editor_settle(e);
    e->document.in_camera = true;
    return editor_conclude(
        e, "Choose camera",
        index == d->output_camera ||
            (name_the_unnamed(e) && edit_splice_cameras(d, 0, 0, NULL, index, &e->why)));
}

bool editor_enter_camera(editor *e) {
    return editor_check(e, need_camera(e)) &&
           editor_choose_camera(e, e->document.draft.output_camera);
}

static bool change_output_camera(editor *e, const camera *wanted) {
    draft *d = &e->document.draft;
    named_camera changed = *document_camera(&e->document);
    camera shown = *wanted;
    if (changed.motion.carrier && e->document.in_camera &&
        d3_equal(shown.eye, d->scene.camera.eye)) { // only its lens changes, so it rides on
        shown.eye = changed.view.eye;
        shown.target = changed.view.target;
        shown.up = changed.view.up;
    } else {
        changed.motion.carrier = 0;
    }
    // Keys blend vectors, so they cannot take zero for the up axis.
    if (keyframes_have(changed.motion.keys, "up") && d3_length(shown.up) == 0)
        shown.up = upright(d3(0, 1, 0), d->scene.up);
    return keys_absorb(d, &changed.motion.keys, camera_fields, &shown, &changed.view, &e->why) &&
           set_output_camera(e, &changed);
}

bool set_viewed_camera(editor *e, const camera *wanted) {
    return e->document.in_camera ? change_output_camera(e, wanted)
                                 : edit_set_camera(&e->document.draft, wanted, &e->why);
}

bool place_camera_at_view(editor *e) {
    camera view = e->document.draft.scene.camera;
    e->document.in_camera = document_camera(&e->document) ? change_output_camera(e, &view)
                                                          : append(e, (named_camera){.view = view});
    return e->document.in_camera;
}

bool editor_move_camera_to_view(editor *e) {
    editor_settle(e);
    return editor_conclude(e, "Move camera", place_camera_at_view(e));
}

bool editor_delete_camera(editor *e) {
    draft *d = &e->document.draft;
    editor_settle(e);
    e->document.in_camera = false;
    uint32_t next = d->output_camera ? d->output_camera - 1 : 0;
    return editor_conclude(e, "Delete camera",
                           need_camera(e) &&
                               edit_splice_cameras(d, d->output_camera, 1, NULL, next, &e->why));
}

bool editor_adjust_camera_name(editor *e, const char *name) {
    if (!editor_check(e, need_camera(e)))
        return false;
    named_camera renamed = *document_camera(&e->document);
    if (!name[0] || (renamed.name && strcmp(name, renamed.name) == 0))
        return true;
    return editor_adjust(e, "Rename camera",
                         name_camera(e, &renamed, name) && set_output_camera(e, &renamed));
}
