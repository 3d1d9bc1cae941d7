// A public scene's materials.
#include "scene/edit/material.h"
#include "render/api/handles.h"
#include "scene/file/schema.h"

static bool apply_desc(const raysmith_material_desc *desc, material *values, failure *why) {
    values->color = v3_from_array(desc->color);
    values->metallic = desc->metallic;
    values->roughness = desc->roughness;
    values->specular = desc->specular;
    values->transmission = desc->transmission;
    values->ior = desc->ior != 0 ? desc->ior : material_default().ior;
    values->emission = v3_from_array(desc->emission);
    return check_record("material", material_fields, 0, values, why);
}

raysmith_status raysmith_material_add(raysmith_scene *scene, const raysmith_material_desc *desc,
                                      raysmith_material *material, raysmith_error *error) {
    failure why;
    struct material values = material_default();
    uint32_t index;
    bool ok = GIVEN(scene, &why) && GIVEN(desc, &why) && GIVEN(material, &why) &&
              apply_desc(desc, &values, &why) &&
              edit_add_material(&scene->draft, "", &values, &index, &why);
    if (material)
        material->id = ok ? scene->draft.scene.materials.items[index].id : 0;
    return conclude_edit(scene, ok, &why, error);
}

raysmith_material raysmith_material_find(const raysmith_scene *scene, const char *name) {
    for (uint32_t i = 0; scene && name && *name && i < scene->draft.scene.materials.count; i++)
        if (!scene->draft.scene.materials.items[i].keeper &&
            strcmp(scene->draft.scene.materials.items[i].name, name) == 0)
            return (raysmith_material){scene->draft.scene.materials.items[i].id};
    return (raysmith_material){0};
}

const char *raysmith_material_name(const raysmith_scene *scene, raysmith_material material) {
    failure why;
    uint32_t index;
    bool exists = find_material(scene, material, &index, &why);
    return exists ? scene->draft.scene.materials.items[index].name : NULL;
}

raysmith_status raysmith_material_get(const raysmith_scene *scene, raysmith_material material,
                                      raysmith_material_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = GIVEN(desc, &why) && find_material(scene, material, &index, &why);
    if (ok) {
        const struct material *m = &scene->draft.scene.materials.items[index].values;
        *desc = (raysmith_material_desc){XYZ(m->color),   m->metallic, m->roughness,    m->specular,
                                         m->transmission, m->ior,      XYZ(m->emission)};
    }
    return conclude(ok, &why, error);
}

raysmith_status raysmith_material_set(raysmith_scene *scene, raysmith_material material,
                                      const raysmith_material_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = GIVEN(desc, &why) && find_material(scene, material, &index, &why);
    if (ok) {
        struct material values = scene->draft.scene.materials.items[index].values;
        ok = apply_desc(desc, &values, &why) &&
             edit_set_material_values(&scene->draft, index, &values, &why);
    }
    return conclude_edit(scene, ok, &why, error);
}

raysmith_status raysmith_material_remove(raysmith_scene *scene, raysmith_material material,
                                         raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = find_material(scene, material, &index, &why) &&
              edit_remove_material(&scene->draft, index, &why);
    return conclude_edit(scene, ok, &why, error);
}
