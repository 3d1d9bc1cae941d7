#include "scene/open/missing.h"

#include "scene/file/scene_file.h"
#include "scene/formats/key_set.h"
#include "scene/util/paths.h"

typedef struct lister {
    const scene *s;
    missing_list *list;
    key_set listed;
} lister;

static bool list_once(lister *l, missing_file file, failure *why) {
    return !key_set_is_new(&l->listed, key_of_name(span_of(file.path))) ||
           ARRAY_PUSH(*l->list, file) || FAIL_OUT_OF_MEMORY(why);
}

static bool list_image(lister *l, const char *path, failure *why) {
    for (uint32_t i = 0; i < l->s->images.count; i++) {
        const scene_image *held = &l->s->images.items[i];
        if (held->is_missing && held->path && strcmp(held->path, path) == 0)
            return list_once(l, (missing_file){MISSING_IMAGE, held->path, NULL}, why);
    }
    return true;
}

static bool list_file(void *context, const scene_model *source, path_text *path, failure *why) {
    lister *l = context;
    if (!source)
        return list_image(l, path->text, why);
    if (source->missing)
        return list_once(l, (missing_file){MISSING_MESH, source->path, source->missing->cause},
                         why);
    for (uint32_t i = 0; i < source->side_file_count; i++) {
        const side_file *named = &source->side_files[i];
        if (named->is_missing &&
            !list_once(l, (missing_file){MISSING_SIDE_FILE, named->path, source->path}, why))
            return false;
    }
    return true;
}

static bool ever_lacked_files(const scene *s) {
    bool lacked = false;
    for (uint32_t i = 0; i < s->images.count; i++)
        lacked |= s->images.items[i].is_missing;
    for (uint32_t i = 0; i < s->models.count; i++)
        lacked |= scene_model_lacks_files(&s->models.items[i]);
    return lacked;
}

bool scene_list_missing(const scene *s, missing_list *list, failure *why) {
    lister l = {.s = s, .list = list};
    list->count = 0;
    bool ok = !ever_lacked_files(s) || scene_file_write_visiting(s, NULL, list_file, &l, why);
    key_set_free(&l.listed);
    return ok;
}

bool scene_check_whole(const scene *s, failure *why) {
    missing_list list = {0};
    bool ok = scene_list_missing(s, &list, why);
    for (uint32_t i = 0; ok && i < list.count; i++) {
        const missing_file *file = &list.items[i];
        if (file->kind == MISSING_MESH && file->detail)
            ok = FAIL(why, STATUS_INPUT, "%s", file->detail);
        else if (file->kind != MISSING_SIDE_FILE)
            ok = FAIL(why, STATUS_INPUT, "%s: is missing; find it, or remove what uses it",
                      file->path);
    }
    ARRAY_FREE(list);
    return ok;
}
