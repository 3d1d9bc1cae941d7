// A public scene's materials.
#include "render/api/handles.h"
#include "render/api/values.h"

// Leaves `values` as it was on failure.
static bool apply_desc(const raysmith_material_desc *desc, material *values, failure *why) {
    material changed = *values;
    changed.color = v3_from_array(desc->color);
    changed.metallic = desc->metallic;
    changed.roughness = desc->roughness;
    changed.specular = desc->specular;
    changed.transmission = desc->transmission;
    changed.ior = desc->ior != 0 ? desc->ior : material_default().ior;
    changed.emission = v3_from_array(desc->emission);
    if (!fields_check(material_fields, 0, &changed, why)) {
        failure_prefix(why, "material");
        return false;
    }
    *values = changed;
    return true;
}

static bool find_values(const raysmith_scene *scene, raysmith_material wanted, material **values,
                        failure *why) {
    uint32_t index;
    if (!GIVEN(scene, why) ||
        !index_of_id("material", wanted.id, scene->contents.materials.count, &index, why))
        return false;
    *values = &scene->contents.materials.items[index].values;
    return true;
}

raysmith_status raysmith_material_add(raysmith_scene *scene, const raysmith_material_desc *desc,
                                      raysmith_material *material, raysmith_error *error) {
    failure why;
    scene_material added = {"", NO_INDEX, material_default()};
    bool ok = GIVEN(scene, &why) && GIVEN(desc, &why) && GIVEN(material, &why) &&
              apply_desc(desc, &added.values, &why) &&
              (ARRAY_PUSH(scene->contents.materials, added) || FAIL_OUT_OF_MEMORY(&why));
    if (material)
        material->id = ok ? scene->contents.materials.count : 0;
    return conclude(ok, &why, error);
}

raysmith_material raysmith_material_find(const raysmith_scene *scene, const char *name) {
    for (uint32_t i = 0; scene && name && *name && i < scene->contents.materials.count; i++)
        if (strcmp(scene->contents.materials.items[i].name, name) == 0)
            return (raysmith_material){i + 1};
    return (raysmith_material){0};
}

raysmith_status raysmith_material_get(const raysmith_scene *scene, raysmith_material material,
                                      raysmith_material_desc *desc, raysmith_error *error) {
    failure why;
    struct material *m;
    bool ok = GIVEN(desc, &why) && find_values(scene, material, &m, &why);
    if (ok)
        *desc = (raysmith_material_desc){XYZ(m->color),   m->metallic, m->roughness,    m->specular,
                                         m->transmission, m->ior,      XYZ(m->emission)};
    return conclude(ok, &why, error);
}

raysmith_status raysmith_material_set(raysmith_scene *scene, raysmith_material material,
                                      const raysmith_material_desc *desc, raysmith_error *error) {
    failure why;
    struct material *values;
    bool ok = GIVEN(desc, &why) && find_values(scene, material, &values, &why) &&
              apply_desc(desc, values, &why);
    if (ok)
        scene->edited.materials = ++scene->edited.latest;
    return conclude(ok, &why, error);
}
