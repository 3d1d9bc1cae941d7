#include "app/editor/scene_mirror.h"

static void copy_items(void *to, const void *from, size_t first, size_t end, size_t item_size) {
    if (first < end)
        memcpy((char *)to + first * item_size, (const char *)from + first * item_size,
               (end - first) * item_size);
}

#define MIRROR(field, first, end)                                                                  \
    (ARRAY_RESERVE(mirror->field, s->field.count) &&                                               \
     (copy_items(mirror->field.items, s->field.items, first, minu(end, s->field.count),            \
                 sizeof *s->field.items),                                                          \
      mirror->field.count = s->field.count, true))

bool scene_mirror_update(scene *mirror, const scene *s, failure *why) {
    unsigned changes = scene_changes_since(s, mirror->version);
    object_range changed = scene_objects_changed_since(s, mirror->version);
    bool ok = MIRROR(objects, changed.first, changed.end);
    if (changes & CHANGED_OBJECTS)
        ok = ok && MIRROR(object_ids, 0, NO_INDEX);
    if (changes & CHANGED_MATERIALS)
        ok = ok && MIRROR(materials, 0, NO_INDEX) && MIRROR(textures, 0, NO_INDEX) &&
             MIRROR(images, 0, NO_INDEX) && MIRROR(meshes, 0, NO_INDEX) &&
             MIRROR(models, 0, NO_INDEX);
    ok = ok && MIRROR(cameras, 0, NO_INDEX);
    mirror->version = ok ? s->version : (scene_version){0};
    if (!ok)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = changed.first; i < changed.end; i++) {
        uint32_t entry = s->objects.items[i].id - 1;
        mirror->object_ids.items[entry] = s->object_ids.items[entry];
    }
    memcpy(mirror->changed_at, s->changed_at, sizeof s->changed_at);
    mirror->camera = s->camera;
    mirror->camera_motion = s->camera_motion;
    mirror->camera_name = s->camera_name;
    mirror->environment = s->environment;
    mirror->settings = s->settings;
    mirror->up = s->up;
    mirror->schema = s->schema;
    return true;
}

void scene_mirror_free(scene *mirror) {
    mirror->version = (scene_version){0};
    ARRAY_FREE(mirror->object_ids);
    ARRAY_FREE(mirror->objects);
    ARRAY_FREE(mirror->materials);
    ARRAY_FREE(mirror->textures);
    ARRAY_FREE(mirror->images);
    ARRAY_FREE(mirror->meshes);
    ARRAY_FREE(mirror->models);
    ARRAY_FREE(mirror->cameras);
}
