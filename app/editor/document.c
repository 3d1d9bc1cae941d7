#include "app/editor/document.h"

#include <stdio.h>
#include <sys/stat.h>

#include "app/editor/stage.h"
#include "scene/animate/cameras.h"
#include "scene/file/scene_file.h"
#include "scene/open/open.h"
#include "scene/util/paths.h"

static uint64_t stamp_file(uint64_t stamp, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        file = (struct stat){0};
    uint64_t marks[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                        (uint64_t)file.st_mtim.tv_nsec};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        stamp = (stamp ^ marks[i]) * 0x100000001b3u;
    return stamp;
}

static uint64_t stamp_files(const document *doc) {
    uint64_t stamp = stamp_file(1, doc->path);
    for (uint32_t i = 0; i < doc->stamped_files; i++)
        stamp = stamp_file(stamp, doc->draft.scene.files.items[i]);
    return stamp;
}

static void restamp(document *doc) {
    doc->stamped_files = doc->draft.scene.files.count;
    doc->stamp = stamp_files(doc);
}

bool document_changed_on_disk(document *doc) {
    bool changed = stamp_files(doc) != doc->stamp;
    if (changed || doc->stamped_files != doc->draft.scene.files.count)
        restamp(doc);
    return changed && doc->path[0];
}

static bool set_path(char path[PATH_MAX], const char *given, failure *why) {
    bool fits =
        snprintf(path, PATH_MAX, "%s", given[0] ? path_absolute(given).text : "") < PATH_MAX;
    return fits || FAIL(why, STATUS_USAGE, "the file's name is too long");
}

// The scene's camera becomes the working view, so one that was composed needs a place of its own.
static bool set_camera_aside(document *doc, bool is_composed, failure *why) {
    draft *d = &doc->draft;
    scene *s = &d->scene;
    named_camera own = {NULL, s->camera, s->camera_motion};
    doc->file_camera = s->camera;
    doc->in_camera = is_composed;
    d->has_playhead = scene_has_time(s);
    d->playhead = s->settings.at;
    d->output_camera = scene_named_camera_in_use(s);
    if (is_composed && d->output_camera == NO_INDEX &&
        !edit_finish(d, edit_splice_cameras(d, 0, 0, &own, 0, why))) {
        draft_free(d);
        return false;
    }
    s->camera = scene_camera_now(s);
    s->camera_motion = (camera_motion){0};
    return true;
}

bool document_open(document *doc, const char *path, const scene_overrides *overrides,
                   failure *why) {
    *doc = (document){0};
    if (overrides)
        doc->overrides = *overrides;
    if (!set_path(doc->path, path, why))
        return false;
    // Taken before reading, so that a write which lands meanwhile is noticed.
    doc->stamp = stamp_files(doc);
    scene *s = &doc->draft.scene;
    if (path[0] ? !scene_open_leniently(path, &doc->overrides, s, why)
                : !stage_create(s, &doc->overrides, why))
        return false;
    if (stamp_files(doc) == doc->stamp)
        restamp(doc);
    bool brings_camera = s->models.count && s->models.items[0].camera_count;
    return set_camera_aside(doc, path_is_scene_file(path) || brings_camera, why);
}

bool document_adopt(document *doc, const char *path, scene *s, failure *why) {
    *doc = (document){.draft.scene = *s, .saved_state = UINT64_MAX};
    *s = (scene){0};
    snprintf(doc->path, sizeof doc->path, "%s", path);
    restamp(doc);
    return set_camera_aside(doc, true, why);
}

void document_keep_view(const document *old, document *opened) {
    if (old->in_camera)
        return;
    camera view = opened->draft.scene.camera;
    view.eye = old->draft.scene.camera.eye;
    view.target = old->draft.scene.camera.target;
    view.up = old->draft.scene.camera.up;
    view.height = old->draft.scene.camera.height;
    edit_look_through(&opened->draft, view);
    opened->in_camera = false;
}

const named_camera *document_camera(const document *doc) {
    const draft *d = &doc->draft;
    return d->output_camera < d->scene.cameras.count ? &d->scene.cameras.items[d->output_camera]
                                                     : NULL;
}

scene document_output(const document *doc) {
    scene output = doc->draft.scene;
    const named_camera *chosen = document_camera(doc);
    if (!chosen)
        return output;
    output.camera = chosen->view;
    output.camera_motion = chosen->motion;
    output.camera_name = chosen->name;
    if (!output.cameras.items[0].name) {
        output.cameras.items++;
        output.cameras.count--;
    }
    return output;
}

bool document_is_modified(const document *doc) {
    return draft_state(&doc->draft) != doc->saved_state;
}

const char *document_name(const document *doc) {
    return doc->path[0] ? path_file_name(doc->path) : "Untitled";
}

bool document_has_scene_file(const document *doc) {
    return path_is_scene_file(doc->path);
}

bool document_save(document *doc, const char *path, failure *why) {
    char absolute[PATH_MAX];
    scene output = document_output(doc);
    if (!set_path(absolute, path, why) || !scene_file_write(&output, absolute, why))
        return false;
    memcpy(doc->path, absolute, strlen(absolute) + 1);
    doc->overrides = (scene_overrides){0};
    doc->saved_state = draft_state(&doc->draft);
    doc->file_camera = output.camera;
    restamp(doc);
    return true;
}
