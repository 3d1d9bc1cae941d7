#include "app/web/uploads.h"

#include <fts.h>
#include <jansson.h>

#include "app/web/limits.h"
#include "scene/file/scene_file.h"
#include "scene/formats/read.h"
#include "scene/util/paths.h"

static bool stays_inside(const char *name) {
    for (;; name++) {
        size_t length = strcspn(name, "/");
        if (length <= 2 && strspn(name, ".") == length)
            return false;
        name += length;
        if (!*name)
            return true;
    }
}

static bool find_place(const char *name, path_text *path, failure *why) {
    if (strlen(name) > MOST_UPLOAD_NAME_BYTES)
        return FAIL(why, STATUS_USAGE, "an upload's name may have at most %d bytes",
                    MOST_UPLOAD_NAME_BYTES);
    if (!stays_inside(name))
        return FAIL(why, STATUS_USAGE, "no part of an upload's name may be empty, \".\" or \"..\"");
    if (!path_find_user_folder("XDG_DATA_HOME", ".local/share", path, why))
        return false;
    *path = path_within(path_within(path->text, "uploads").text, name);
    return true;
}

static bool check_room(const uploads *u, uint64_t size, failure *why) {
    if (size > MOST_UPLOAD_BYTES)
        return FAIL_AS(FAILURE_TOO_LARGE, why, "an upload may have at most %d GiB",
                       (int)(MOST_UPLOAD_BYTES >> 30));
    if (u->bytes + size > MOST_UPLOAD_BYTES_IN_ALL || u->count >= MOST_UPLOADS)
        return FAIL_AS(FAILURE_TOO_LARGE, why,
                       "a viewer takes at most %d uploads, of %d GiB in all; start it again",
                       MOST_UPLOADS, (int)(MOST_UPLOAD_BYTES_IN_ALL >> 30));
    return true;
}

FILE *uploads_begin(uploads *u, const char *name, uint64_t size, file_set *set, failure *why) {
    path_text path;
    if (!find_place(name, &path, why) || !check_room(u, size, why) ||
        !(path_is_vacant(path.text) ||
          FAIL(why, STATUS_USAGE, "an earlier upload has that name")) ||
        !file_make_private_folders(path.text, why))
        return NULL;
    u->bytes += size;
    u->count++;
    set->can_be_remade = true;
    return file_set_open(set, path.text, why);
}

typedef enum upload_rank {
    RANK_NONE,
    RANK_OTHER,
    RANK_MODEL,
    RANK_SCENE
} upload_rank;

// Models often come with JSON of other kinds.
static bool is_scene(const char *path) {
    json_t *root = path_is_scene_file(path) ? json_load_file(path, 0, NULL) : NULL;
    bool has_objects =
        json_object_get(root, "version") && json_is_array(json_object_get(root, "objects"));
    json_decref(root);
    return has_objects;
}

static upload_rank rank_of(const FTSENT *entry) {
    // macOS leaves "._chair.obj" beside "chair.obj" on other systems' disks.
    if (entry->fts_info != FTS_F || strncmp(entry->fts_name, "._", 2) == 0)
        return RANK_NONE;
    return is_scene(entry->fts_path)        ? RANK_SCENE
           : path_is_model(entry->fts_path) ? RANK_MODEL
                                            : RANK_OTHER;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static FTS *open_walk(path_text *folder) {
    return fts_open((char *[]){folder->text, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
}

static upload_rank highest_rank(path_text *folder) {
    upload_rank highest = RANK_NONE;
    FTS *walk = open_walk(folder);
    if (!walk)
        return RANK_NONE;
    for (FTSENT *entry; (entry = fts_read(walk));)
        highest = maxu(highest, rank_of(entry));
    fts_close(walk);
    return highest;
}

bool uploads_visit_meant(const char *folder, upload_visitor *visit, void *context, failure *why) {
    path_text path;
    if (!find_place(folder, &path, why))
        return false;
    upload_rank meant = highest_rank(&path);
    FTS *walk = meant ? open_walk(&path) : NULL;
    if (!walk)
        return FAIL(why, STATUS_INPUT, "nothing was uploaded into that folder");
    bool ok = true, wants_more = true;
    for (FTSENT *entry; ok && wants_more && (entry = fts_read(walk));)
        if (rank_of(entry) == meant) {
            ok = visit(context, entry->fts_path, why);
            wants_more = meant == RANK_MODEL;
        }
    fts_close(walk);
    return ok;
}
