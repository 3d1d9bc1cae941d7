#include "app/editor/follow.h"

#include "app/editor/open_actions.h"
#include "scene/file/scene_file.h"

static void read_update(void *context) {
    scene_update *u = context;
    if (!document_open(&u->read, u->path, &u->overrides, &u->why)) {
        u->read = (document){0};
        return;
    }
    u->why.status = STATUS_OK;
    scene_take_side_files(&u->read.draft.scene, u->path);
    u->read.path[0] = '\0';
    u->read.stamped_files = 0;
}

// Objects are known by their places, which a removal changes.
static void keep_selection(const draft *old, draft *next) {
    if (old->scene.objects.count > next->scene.objects.count)
        return;
    for (uint32_t i = 0; i < old->scene.objects.count; i++)
        if (old->scene.objects.items[i].parent != next->scene.objects.items[i].parent)
            return;
    for (uint32_t i = 0; i < old->scene.objects.count; i++)
        next->scene.objects.items[i].folded = old->scene.objects.items[i].folded;
    index_list_copy(&next->selection, &old->selection);
}

static void take_update(editor *e) {
    scene_update *u = &e->update;
    const draft *old = &e->document.draft;
    if (u->count++) {
        document_keep_view(&e->document, &u->read);
        keep_selection(old, &u->read.draft);
    } else {
        e->notice.text[0] = '\0';
    }
    if (old->has_playhead && old->scene.settings.at == u->read.draft.scene.settings.at) {
        u->read.draft.has_playhead = true;
        u->read.draft.playhead = old->playhead;
    }
    u->last_request = e->posted.number;
    editor_swap_document(e, &u->read);
    editor_follow_camera(e);
}

// The last update must have been seen, or a stream of them would leave no time for a picture.
static bool is_free(const editor *e) {
    return !e->job && !e->document.draft.pending.records.count && !e->pointer.pick_purpose &&
           e->pointer.gesture != GESTURE_GIZMO && e->pointer.gesture != GESTURE_CLICK &&
           !e->picture_path[0] &&
           (!e->update.count || e->shown.status.request > e->update.last_request);
}

bool editor_follow(editor *e, const char *path) {
    scene_update *u = &e->update;
    if (!u->is_under_way) {
        u->is_under_way = true;
        snprintf(u->path, sizeof u->path, "%s", path);
        if (!u->count) // saving or opening a file makes the document forget them
            u->overrides = e->document.overrides;
        task_start_aside(&u->reading, read_update, u);
    }
    if (!task_is_done(&u->reading))
        return false;
    u->is_held_up = document_is_modified(&e->document) && !u->overrules_edits;
    if (u->is_held_up || !is_free(e))
        return false;
    u->is_under_way = u->overrules_edits = false;
    e->why = u->why;
    if (editor_check(e, !u->why.status))
        take_update(e);
    return true;
}

void editor_end_following(editor *e) {
    task_wait(&e->update.reading);
    draft_free(&e->update.read.draft);
}
