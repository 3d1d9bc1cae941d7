#include "scene/model.h"

variant_swap part_choice(const variant_set *variants, const model_part *part, uint32_t number) {
    return number ? variants->swaps.items[part->first_swap + number - 1]
                  : (variant_swap){NO_INDEX, part->material};
}

uint32_t part_material_in(const variant_set *variants, const model_part *part, uint32_t variant) {
    uint32_t number = variant == NO_INDEX ? 0 : part->swap_count;
    while (number && part_choice(variants, part, number).variant != variant)
        number--;
    return part_choice(variants, part, number).material;
}

void model_free(model *loaded) {
    for (uint32_t i = 0; i < loaded->meshes.count; i++)
        mesh_free(&loaded->meshes.items[i]);
    for (uint32_t i = 0; i < loaded->parts.count; i++)
        free(loaded->parts.items[i].name);
    for (uint32_t i = 0; i < loaded->materials.count; i++)
        free(loaded->materials.items[i].name);
    for (uint32_t i = 0; i < loaded->images.count; i++)
        image_free(&loaded->images.items[i]);
    for (uint32_t i = 0; i < loaded->side_files.count; i++) {
        free(loaded->side_files.items[i].path);
        free(loaded->side_files.items[i].place);
    }
    for (uint32_t i = 0; i < loaded->cameras.count; i++)
        free(loaded->cameras.items[i].name);
    free(loaded->cameras.items);
    rig_free(&loaded->rig);
    variant_set_free(&loaded->variants);
    free(loaded->side_files.items);
    free(loaded->meshes.items);
    free(loaded->parts.items);
    free(loaded->materials.items);
    free(loaded->textures.items);
    free(loaded->images.items);
    free(loaded->lost_images.items);
    warnings_free(&loaded->warnings);
    *loaded = (model){0};
}

material material_default(void) {
    material plain = {.color = v3_all(0.7f),
                      .roughness = 0.5f,
                      .specular_color = v3_all(1.0f),
                      .attenuation_color = v3_all(1.0f),
                      .ior = 1.5f,
                      .opacity = 1.0f,
                      .iridescence_ior = 1.3f,
                      .iridescence_thickness = 400.0f,
                      .iridescence_thickness_min = 100.0f,
                      .diffuse_transmission_color = v3_all(1.0f)};
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        plain.textures[slot] = NO_INDEX;
    return plain;
}

texture texture_default(uint32_t image_index) {
    return (texture){
        .image = image_index, .uv_transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1.0f};
}
