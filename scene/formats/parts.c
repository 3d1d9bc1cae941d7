#include "scene/formats/parts.h"

bool model_add_part(model *loaded, mesh *geometry, span name, uint32_t material_index, dvec3 origin,
                    failure *why) {
    model_part part = {.name = span_length(name) ? span_copy_utf8(name) : NULL,
                       .mesh = loaded->meshes.count,
                       .material = material_index,
                       .transform = affine_identity()};
    part.transform.origin = origin;
    if ((part.name || !span_length(name)) && ARRAY_PUSH(loaded->meshes, *geometry)) {
        *geometry = (mesh){0};
        if (ARRAY_PUSH(loaded->parts, part))
            return true;
    }
    free(part.name);
    mesh_free(geometry);
    return FAIL_OUT_OF_MEMORY(why);
}

bool model_add_plain_material(model *loaded, bool is_white, failure *why) {
    model_material plain = {strdup(is_white ? "colored" : "default"), material_default()};
    if (is_white)
        plain.values.color = v3_all(1.0f);
    if (plain.name && ARRAY_PUSH(loaded->materials, plain))
        return true;
    free(plain.name);
    return FAIL_OUT_OF_MEMORY(why);
}

void model_whiten_textured(model *loaded) {
    for (uint32_t i = 0; i < loaded->materials.count; i++)
        if (loaded->materials.items[i].values.textures[TEXTURE_COLOR] != NO_INDEX)
            loaded->materials.items[i].values.color = v3_all(1.0f);
}
