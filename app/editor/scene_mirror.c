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

bool scene_mirror_update(scene *mirror, const scene *s, scene_change change, failure *why) {
    mirror->camera = s->camera;
    mirror->environment = s->environment;
    mirror->settings = s->settings;
    mirror->up = s->up;
    bool ok = MIRROR(objects, change.first_object, change.end_object);
    if (change.flags & ~(unsigned)CHANGED_POSES)
        ok = ok && MIRROR(materials, 0, NO_INDEX) && MIRROR(textures, 0, NO_INDEX) &&
             MIRROR(images, 0, NO_INDEX) && MIRROR(meshes, 0, NO_INDEX) &&
             MIRROR(models, 0, NO_INDEX);
    return ok || FAIL_OUT_OF_MEMORY(why);
}

void scene_mirror_free(scene *mirror) {
    ARRAY_FREE(mirror->objects);
    ARRAY_FREE(mirror->materials);
    ARRAY_FREE(mirror->textures);
    ARRAY_FREE(mirror->images);
    ARRAY_FREE(mirror->meshes);
    ARRAY_FREE(mirror->models);
}
