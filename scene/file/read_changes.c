// A mesh's "materials": changes to those of its file, for that object alone.
#include "scene/file/reader.h"
#include "scene/revisions.h"
#include "scene/util/text.h"

static bool read_change(reader *r, json_node node, scene_material *changed, failure *why) {
    json_node type = json_member(&node, "type"), textures = json_member(&node, "textures");
    json_node strength = json_member(&node, "emission_strength");
    if (type.value)
        return JSON_FAIL(type, why,
                         "a change has no type; to replace the materials, use \"material\"");
    for (uint32_t row = 0; material_fields[row].key; row++) {
        const char *key = material_fields[row].key;
        if (json_member(&node, key).value || (strength.value && strcmp(key, "emission") == 0))
            changed->changed_values |= 1ull << row;
    }
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (json_member(&textures, texture_slot_names[slot]).value)
            changed->changed_textures |= 1u << slot;
    return read_material_values(node, &changed->values, why) &&
           read_textures(r, textures, changed->values.textures, why);
}

static bool change_stand_in(reader *r, json_node node, uint32_t original, failure *why) {
    scene *s = r->s;
    scene_object *object = &s->objects.items[s->objects.count - 1];
    uint32_t index = scene_stand_in(s, object, original);
    if (index == original) {
        scene_material added = stand_in_for(s, object, original);
        index = object->first_stand_in = s->materials.count;
        r->geometry_bytes += sizeof added;
        if (!scene_add_material(s, &added, why))
            return false;
    }
    scene_material changed = s->materials.items[index]; // a texture's model may move the array
    bool ok = read_change(r, node, &changed, why);
    s->materials.items[index] = changed;
    return ok && (check_totals(r, why) || json_blame(node, why));
}

static bool is_chosen(const scene *s, uint32_t part, variant_swap choice, const char *key) {
    material_key numbered = material_key_of(part, choice.variant);
    return choice.material != NO_INDEX &&
           (strcmp(key, "*") == 0 ||
            strcmp(key, key[0] == '#' ? numbered.text : s->materials.items[choice.material].name) ==
                0);
}

static bool fail_to_choose(const scene *s, const scene_model *source, json_node node,
                           failure *why) {
    suggestion guess = {.typed = node.key};
    const char *first = NULL;
    for (const model_part *part = source->parts; part < source->parts + source->part_count;
         part++) {
        for (uint32_t i = 0; part->material != NO_INDEX && i <= part->swap_count; i++) {
            const char *name =
                s->materials.items[part_choice(&source->variants, part, i).material].name;
            suggestion_consider(&guess, name);
            first = first ? first : name;
        }
    }
    return JSON_FAIL(node, why, "the file has no such material; try \"%s\", or \"*\" for all",
                     guess.best ? guess.best
                     : first    ? first
                                : "#0");
}

// Once for each material, however many parts show it.
static bool change_chosen(reader *r, json_node node, failure *why) {
    scene_model source = r->s->models.items[r->s->objects.items[r->s->objects.count - 1].model];
    if (source.missing) // whose placeholder keeps the change, so it is only checked
        return read_change(r, node, &(scene_material){.values = material_default()}, why);
    key_set done = {0};
    bool ok = true, any = false;
    for (uint32_t i = 0; ok && i < source.part_count; i++) {
        for (uint32_t j = 0; ok && j <= source.parts[i].swap_count; j++) {
            variant_swap choice = part_choice(&source.variants, &source.parts[i], j);
            if (is_chosen(r->s, i, choice, node.key) &&
                key_set_is_new(&done, (set_key){.a = choice.material})) {
                ok = change_stand_in(r, node, choice.material, why);
                any = true;
            }
        }
    }
    key_set_free(&done);
    return any ? ok : fail_to_choose(r->s, &source, node, why);
}

bool read_material_changes(reader *r, json_node changes, failure *why) {
    const char *key;
    json_t *value;
    json_object_foreach (changes.value, key, value)
        if (!change_chosen(r, json_member(&changes, key), why))
            return false;
    return json_check_object(changes, why);
}
