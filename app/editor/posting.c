#include "app/editor/posting.h"

static view_request wanted_view(const editor *e) {
    const scene *s = &e->document.draft.scene;
    view_request request = {.number = e->posted.number + 1,
                            .version = s->version,
                            .selection_number = e->selection_number,
                            .camera = s->camera,
                            .settings = draft_now(&e->document.draft).settings,
                            .mode = e->mode,
                            .last_input = e->last_input,
                            .paused = e->paused || e->picture_path[0],
                            .pick_number = e->pointer.pick_number,
                            .pick_x = e->pointer.pick_at.x / (double)e->width,
                            .pick_y = e->pointer.pick_at.y / (double)e->height};
    request.settings.width = e->width;
    request.settings.height = e->height;
    return request;
}

bool editor_has_posted(const editor *e) {
    view_request wanted = wanted_view(e);
    return !scene_changes_since(&e->document.draft.scene, e->posted.version) &&
           view_requests_equal(&wanted, &e->posted);
}

void editor_post_changes(editor *e) {
    view_request request = wanted_view(e);
    if (!editor_has_posted(e) && render_thread_post(e->thread, &e->document.draft, &request))
        e->posted = request;
}

bool editor_has_caught_up(const editor *e) {
    return editor_has_posted(e) && e->shown.status.request == e->posted.number;
}
