#include "scene/file/reader.h"

#include <stdio.h>

#include "scene/revisions.h"
#include "scene/util/text.h"

static bool read_image_of_model(reader *r, json_node file, json_node number, uint32_t *index,
                                failure *why) {
    uint32_t owner = 0, wanted = 0, held = 0;
    if (!json_get_count(number, 0, UINT32_MAX, &wanted, why) ||
        !read_model_file(r, file, &(model_style){0}, &owner, why))
        return false;
    *index = key_set_find(&r->model_images, (set_key){owner, wanted, 0});
    if (*index != NO_INDEX)
        return true;
    if (r->is_lenient && scene_model_lacks_files(&r->s->models.items[owner]))
        return read_lost_image(r, owner, wanted, index, why) || json_blame(number, why);
    for (uint32_t i = 0; i < r->s->images.count; i++)
        held += r->s->images.items[i].model == owner;
    return JSON_FAIL(number, why, "%s has no image %u: %u could be read, and numbers start at 0",
                     json_string_value(file.value), wanted, held);
}

// A file's name alone, or an object.
static bool read_texture(reader *r, json_node node, texture_slot slot, uint32_t *index,
                         failure *why) {
    texture map = texture_for_slot(slot, NO_INDEX);
    bool name_alone = json_is_string(node.value);
    json_node file = name_alone ? node : json_member(&node, "file");
    json_node number = json_member(&node, "image");
    if (!name_alone && !read_fields(node, texture_fields, 0, &map, why))
        return false;
    if (number.value ? !read_image_of_model(r, file, number, &map.image, why)
                     : !read_image_file(r, file, &map.image, why))
        return false;
    *index = r->s->textures.count;
    return ARRAY_PUSH(r->s->textures, map) || FAIL_OUT_OF_MEMORY(why);
}

bool read_textures(reader *r, json_node node, uint32_t *indices, failure *why) {
    if (!json_check_keys(node, texture_slot_names, why))
        return false;
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        json_node map = json_member(&node, texture_slot_names[slot]);
        if (json_is_null(map.value))
            indices[slot] = NO_INDEX;
        else if (map.value && !read_texture(r, map, slot, &indices[slot], why))
            return false;
    }
    return true;
}

bool read_material_values(json_node object, material *values, failure *why) {
    json_node node = json_member(&object, "emission_strength");
    double strength = 1;
    if (!read_fields(object, material_fields, 0, values, why) ||
        !json_get_double(node, 0, MAX_MAGNITUDE, &strength, why))
        return false;
    values->emission = v3_scale(values->emission, (float)strength);
    return v3_largest(values->emission) <= (float)MAX_MAGNITUDE ||
           JSON_FAIL(node, why, "makes the emission too bright to hold");
}

static bool read_material(reader *r, json_node node, const char *name, uint32_t *index,
                          failure *why) {
    uint32_t type = MATERIAL_TYPE_DIFFUSE;
    material plain = material_default();
    if (!json_get_choice(json_member(&node, "type"), material_type_names, &type, why) ||
        !read_textures(r, json_member(&node, "textures"), plain.textures, why))
        return false;
    scene_material added = {scene_intern(r->s, name), NO_INDEX,
                            .values = material_of_type(type, plain.textures)};
    if (!read_material_values(node, &added.values, why))
        return false;
    *index = r->s->materials.count;
    return added.name ? scene_add_material(r->s, &added, why) : FAIL_OUT_OF_MEMORY(why);
}

bool read_materials(reader *r, json_node materials, failure *why) {
    const char *name;
    json_t *value;
    json_object_foreach (materials.value, name, value) {
        uint32_t index = 0;
        if (!read_material(r, json_member(&materials, name), name, &index, why))
            return false;
        if (json_object_set_new(r->material_indices, name, json_integer(index)) != 0)
            return FAIL_OUT_OF_MEMORY(why);
    }
    return json_check_object(materials, why);
}

static bool fail_unknown_material(const reader *r, json_node node, failure *why) {
    suggestion guess = {.typed = json_string_value(node.value)};
    const char *name;
    json_t *value;
    json_object_foreach (r->material_indices, name, value)
        suggestion_consider(&guess, name);
    if (guess.best)
        return JSON_FAIL(node, why, "unknown material \"%s\"; did you mean \"%s\"?", guess.typed,
                         guess.best);
    if (word_index(material_type_names, guess.typed) >= 0)
        return JSON_FAIL(node, why, "unknown material \"%s\"; did you mean {\"type\": \"%s\"}?",
                         guess.typed, guess.typed);
    return JSON_FAIL(node, why, "unknown material \"%s\"; define it under \"materials\"",
                     guess.typed);
}

bool read_material_use(reader *r, json_node node, uint32_t *index, failure *why) {
    if (json_is_object(node.value)) {
        char name[32];
        do
            snprintf(name, sizeof name, "material %u", ++r->unnamed_materials);
        while (json_object_get(r->material_indices, name));
        return read_material(r, node, name, index, why);
    }
    if (!json_is_string(node.value))
        return !node.value || json_fail_type(node, "a material or its name", why);
    json_t *known = json_object_get(r->material_indices, json_string_value(node.value));
    *index = (uint32_t)json_integer_value(known);
    return known || fail_unknown_material(r, node, why);
}
