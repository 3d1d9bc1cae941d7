#include "app/editor/document.h"

#include <stdio.h>
#include <sys/stat.h>

#include "app/editor/stage.h"
#include "scene/file/scene_file.h"
#include "scene/open/open.h"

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

static bool open_as(document *doc, const char *path, const char *source,
                    const scene_overrides *overrides, failure *why) {
    *doc = (document){0};
    if (overrides)
        doc->overrides = *overrides;
    if (!set_path(doc->path, path, why))
        return false;
    // Taken before reading, so that a write which lands meanwhile is noticed.
    doc->stamp = stamp_files(doc);
    scene *s = &doc->draft.scene;
    if (source[0] ? !scene_open(source, &doc->overrides, s, why)
                  : !stage_create(s, &doc->overrides, why))
        return false;
    if (stamp_files(doc) == doc->stamp)
        restamp(doc);
    doc->file_camera = s->camera;
    return true;
}

bool document_open(document *doc, const char *path, const scene_overrides *overrides,
                   failure *why) {
    return open_as(doc, path, path, overrides, why);
}

bool document_recover(document *doc, const char *path, const char *autosave, failure *why) {
    if (!open_as(doc, path, autosave, NULL, why))
        return false;
    doc->saved_state = UINT64_MAX;
    return true;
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
    if (!set_path(absolute, path, why) || !scene_file_write(&doc->draft.scene, absolute, why))
        return false;
    memcpy(doc->path, absolute, strlen(absolute) + 1);
    doc->overrides = (scene_overrides){0};
    doc->saved_state = draft_state(&doc->draft);
    doc->file_camera = doc->draft.scene.camera;
    restamp(doc);
    return true;
}
