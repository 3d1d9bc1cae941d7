#include "scene/file/writer.h"
#include "scene/formats/key_set.h"

static void write_texture(writer *w, texture_slot slot, const texture *map) {
    const scene_image *source = &w->s->images.items[map->image];
    texture defaults = texture_for_slot(slot, map->image);
    const char *key = texture_slot_names[slot];
    const char *holder = source->model == NO_INDEX ? NULL : w->s->models.items[source->model].path;
    if (!holder && !fields_differ(texture_fields, 0, map, &defaults)) {
        write_image_name(w, key, map->image);
        return;
    }
    write_item(&w->json, key);
    bool outer = write_open(&w->json, '{', false);
    if (holder) {
        write_file_name(w, "file", holder, &w->s->models.items[source->model]);
        write_count(&w->json, "image", source->index_in_model);
    } else {
        write_image_name(w, "file", map->image);
    }
    write_fields(&w->json, texture_fields, 0, map, &defaults);
    write_close(&w->json, '}', outer);
}

static uint32_t filled_slots(const material *values) {
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        slots |= (uint32_t)(values->textures[slot] != NO_INDEX) << slot;
    return slots;
}

// `slots` has a bit for each that is to be written.
static void write_textures(writer *w, const material *values, uint32_t slots) {
    if (!slots)
        return;
    write_item(&w->json, "textures");
    bool outer = write_open(&w->json, '{', __builtin_popcount(slots) > 1);
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        if (!(slots >> slot & 1))
            continue;
        if (values->textures[slot] == NO_INDEX)
            write_word(&w->json, texture_slot_names[slot], NULL);
        else
            write_texture(w, slot, &w->s->textures.items[values->textures[slot]]);
    }
    write_close(&w->json, '}', outer);
}

static material_type nearest_type(const material *values) {
    if (values->metallic > 0.5f)
        return MATERIAL_TYPE_METAL;
    if (values->transmission > 0.5f)
        return MATERIAL_TYPE_GLASS;
    if (v3_largest(values->emission) > 0 && v3_largest(values->color) == 0)
        return MATERIAL_TYPE_EMITTER;
    return values->specular > 0.5f ? MATERIAL_TYPE_PLASTIC : MATERIAL_TYPE_DIFFUSE;
}

static void write_material(writer *w, const char *name, const scene_material *own) {
    material_type type = nearest_type(&own->values);
    material defaults = material_of_type(type, own->values.textures);
    write_item(&w->json, name);
    bool outer = write_open(&w->json, '{', false);
    if (type != MATERIAL_TYPE_DIFFUSE)
        write_word(&w->json, "type", material_type_names[type]);
    write_fields(&w->json, material_fields, 0, &own->values, &defaults);
    write_textures(w, &own->values, filled_slots(&own->values));
    write_close(&w->json, '}', outer);
}

// The file refers to materials by name, so one with no name, or with another's, gets its id too.
static void name_material(writer *w, uint32_t index, json_t *taken) {
    const scene_material *own = &w->s->materials.items[index];
    char **name = &w->material_names[index];
    if (*name)
        return;
    *name = strdup(own->name);
    for (uint32_t number = own->id; *name && (!**name || json_object_get(taken, *name)); number++) {
        free(*name);
        if (asprintf(name, "%s %u", *own->name ? own->name : "material", number) < 0)
            *name = NULL;
    }
    if (!*name || json_object_set_new_nocheck(taken, *name, json_null()) != 0)
        WRITER_FAIL(&w->json, "out of memory");
}

static void name_materials_of(writer *w, uint32_t index, json_t *taken) {
    const scene_object *object = &w->s->objects.items[index];
    if (object->material != NO_INDEX)
        name_material(w, object->material, taken);
    if (!is_made_in_memory(w->s, object) || scene_assigned_material(w->s, index) != NO_INDEX)
        return;
    part_range parts = scene_object_parts(w->s, object);
    for (const model_part *part = parts.first; part != parts.end; part++)
        if (part->mesh != NO_INDEX)
            name_material(w, scene_part_material(w->s, object, part), taken);
}

// The scene's own, those of models that have no file, and copies of any mesh file's that objects
// have been given.
void write_materials(writer *w) {
    const scene *s = w->s;
    json_t *taken = json_object();
    for (uint32_t i = 0; i < s->materials.count; i++)
        if (s->materials.items[i].model == NO_INDEX)
            name_material(w, i, taken);
    for (uint32_t i = 0; i < s->objects.count; i++)
        name_materials_of(w, i, taken);
    bool any = json_object_size(taken) > 0;
    json_decref(taken);
    if (!any)
        return;
    write_item(&w->json, "materials");
    write_open(&w->json, '{', true);
    for (uint32_t i = 0; i < s->materials.count && !w->json.failed; i++) {
        if (w->material_names[i])
            write_material(w, w->material_names[i], &s->materials.items[i]);
        if (w->json.failed)
            failure_prefix(w->json.why, "material \"%s\"", w->material_names[i]);
    }
    write_close(&w->json, '}', true);
}

static bool needs_added_keys(const material *values) {
    material usual = material_default();
    bool needs = filled_slots(values) >> TEXTURE_SHEEN_COLOR;
    for (const field *row = field_named(material_fields, "sheen_color"); row->key; row++)
        needs |= field_differs(row, values, &usual);
    return needs;
}

// A model's that was changed, or whose model has no file, takes added keys in any case.
bool materials_need_added_keys(const scene *s) {
    const scene_material *materials = s->materials.items;
    for (uint32_t i = 0; i < s->materials.count; i++)
        if (materials[i].model == NO_INDEX && needs_added_keys(&materials[i].values))
            return true;
    for (uint32_t i = 0; i < s->objects.count; i++) {
        uint32_t assigned = s->objects.items[i].material;
        if (assigned != NO_INDEX && needs_added_keys(&materials[assigned].values))
            return true;
    }
    return false;
}

// The object's version of one of its model's materials, if it differs from the file's; else NULL.
static const scene_material *changed_material(const scene *s, const scene_object *object,
                                              uint32_t original) {
    const scene_material *shown = &s->materials.items[scene_stand_in(s, object, original)];
    return shown->changed_values || shown->changed_textures ? shown : NULL;
}

bool has_material_changes(const scene *s, const scene_object *object) {
    if (scene_object_is_missing(s, object))
        return false; // its file has no material like the placeholder's
    part_range parts = scene_object_parts(s, object);
    for (const model_part *part = parts.first; part != parts.end; part++)
        for (uint32_t i = 0; part->mesh != NO_INDEX && i <= part->swap_count; i++)
            if (changed_material(s, object,
                                 part_choice(scene_object_variants(s, object), part, i).material))
                return true;
    return false;
}

static bool has_namesake(const scene *s, const scene_model *source, uint32_t original) {
    const char *name = s->materials.items[original].name;
    for (const model_part *part = source->parts; part < source->parts + source->part_count; part++)
        for (uint32_t i = 0; part->mesh != NO_INDEX && i <= part->swap_count; i++) {
            uint32_t other = part_choice(&source->variants, part, i).material;
            if (other != original && strcmp(s->materials.items[other].name, name) == 0)
                return true;
        }
    return false;
}

// Its name, if that is one to which no other of the model's materials answers.
static void write_material_choice(writer *w, const scene_model *source, const model_part *part,
                                  variant_swap choice) {
    const char *name = w->s->materials.items[choice.material].name;
    bool is_clear = name[0] != '#' && strcmp(name, "*") != 0 && is_utf8(name) &&
                    !has_namesake(w->s, source, choice.material);
    material_key numbered = material_key_of((uint32_t)(part - source->parts), choice.variant);
    write_item(&w->json, is_clear ? name : numbered.text);
}

static void write_change(writer *w, const scene_material *changed) {
    bool outer = write_open(&w->json, '{', false);
    for (const field *row = material_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL && changed->changed_values >> (row - material_fields) & 1)
            write_field(&w->json, row, field_get(row, &changed->values));
    write_textures(w, &changed->values, changed->changed_textures);
    write_close(&w->json, '}', outer);
}

void write_material_changes(writer *w, const scene_object *object) {
    if (!has_material_changes(w->s, object))
        return;
    write_item(&w->json, "materials");
    bool outer = write_open(&w->json, '{', true);
    const scene_model *source = &w->s->models.items[object->model];
    part_range parts = scene_object_parts(w->s, object);
    key_set written = {0};
    for (const model_part *part = parts.first; part != parts.end; part++)
        for (uint32_t i = 0; part->mesh != NO_INDEX && i <= part->swap_count; i++) {
            variant_swap choice = part_choice(&source->variants, part, i);
            const scene_material *changed = changed_material(w->s, object, choice.material);
            if (changed && key_set_is_new(&written, (set_key){.a = choice.material})) {
                write_material_choice(w, source, part, choice);
                write_change(w, changed);
            }
        }
    key_set_free(&written);
    write_close(&w->json, '}', outer);
}
