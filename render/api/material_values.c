// A material's values by their keys, and the materials that an object shows.
#include "render/api/handles.h"
#include "scene/edit/material.h"
#include "scene/edit/own_materials.h"
#include "scene/file/schema.h"
#include "scene/util/text.h"

static bool find_key(const char *key, const field **row, failure *why) {
    if (!GIVEN(key, why))
        return false;
    *row = field_named(material_fields, key);
    if (*row)
        return true;
    const char *keys[MOST_KEYS + 1] = {0}, **next = keys;
    for (const field *known = material_fields; known->key; known++)
        if (known->type != FIELD_SPECIAL)
            *next++ = known->key;
    fail_unknown_word(why, STATUS_USAGE, "key", key, keys);
    return false;
}

raysmith_status raysmith_material_get_value(const raysmith_scene *scene, raysmith_material material,
                                            const char *key, double values[3], size_t *count,
                                            raysmith_error *error) {
    failure why;
    uint32_t index;
    const field *row;
    bool ok = GIVEN(values, &why) && find_material(scene, material, &index, &why) &&
              find_key(key, &row, &why);
    if (ok) {
        field_value found = field_get(row, &scene->draft.scene.materials.items[index].values);
        memcpy(values, found.numbers, field_width(row) * sizeof *values);
    }
    if (count)
        *count = ok ? field_width(row) : 0;
    return conclude(ok, &why, error);
}

static bool set_value(draft *d, uint32_t index, const field *row, const double *numbers,
                      size_t count, failure *why) {
    if (count != 1 && count != field_width(row))
        return FAIL(why, STATUS_USAGE, "%s takes %s, not %zu", row->key,
                    field_width(row) == 1 ? "one number" : "one number or three", count);
    field_value value = {{numbers[0], numbers[1 % count], numbers[2 % count]}};
    if (field_is_switch(row) ? !check_count(numbers[0], 0, 1, why) : !field_check(row, value, why))
        return FAIL_IN(why, "%s", row->key);
    material changed = d->scene.materials.items[index].values;
    field_set(row, &changed, value);
    return edit_set_material_values(d, index, &changed, why);
}

raysmith_status raysmith_material_set_value(raysmith_scene *scene, raysmith_material material,
                                            const char *key, const double *values, size_t count,
                                            raysmith_error *error) {
    failure why;
    uint32_t index;
    const field *row;
    bool ok = GIVEN(values, &why) && find_material(scene, material, &index, &why) &&
              find_key(key, &row, &why) &&
              set_value(&scene->draft, index, row, values, count, &why);
    return conclude_edit(scene, ok, &why, error);
}

raysmith_status raysmith_object_materials(const raysmith_scene *scene, raysmith_object object,
                                          raysmith_material *materials, size_t capacity,
                                          size_t *count, raysmith_error *error) {
    failure why;
    uint32_t index;
    index_list shown = {0};
    bool ok = GIVEN(count, &why) && (!capacity || GIVEN(materials, &why)) &&
              find_object(scene, object, &index, &why) &&
              scene_list_materials(&scene->draft.scene, index, &shown, &why);
    for (size_t i = 0; ok && i < shown.count && i < capacity; i++)
        materials[i].id = scene->draft.scene.materials.items[shown.items[i]].id;
    if (count)
        *count = ok ? shown.count : 0;
    ARRAY_FREE(shown);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_object_own_materials(raysmith_scene *scene, raysmith_object object,
                                              raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok =
        find_object(scene, object, &index, &why) && edit_own_materials(&scene->draft, index, &why);
    return conclude_edit(scene, ok, &why, error);
}
