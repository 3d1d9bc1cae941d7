#include "scene/formats/gltf/variants.h"

#include <stdio.h>

#include "scene/formats/gltf/material.h"
#include "scene/formats/key_set.h"

// One that has no name goes by its number, and one that has another's gets its number too.
static void add_name(gltf_value source, key_set *taken) {
    variant_set *set = &source.file->out->variants;
    char number[16];
    snprintf(number, sizeof number, "%u", source.index);
    char *name = strdup(gltf_name(source) ? gltf_name(source) : number);
    while (name && !key_set_is_new(taken, key_of_name(span_of(name)))) {
        char *clashing = name;
        if (asprintf(&name, "%s (%s)", clashing, number) < 0)
            name = NULL;
        free(clashing);
    }
    bool added = name && taken->keys.count > set->names.count && ARRAY_PUSH(set->names, name);
    if (!added)
        free(name);
    gltf_allocated(source.file, added);
}

// `mapped_at` has, for each variant, how many swaps there were once it was last given one.
static void add_mapping(gltf_value primitive, gltf_value mapping, uint32_t first_swap,
                        uint32_t *mapped_at) {
    gltf *file = primitive.file;
    variant_set *set = &file->out->variants;
    if (!gltf_require(mapping, "material") || !gltf_require(mapping, "variants"))
        return;
    variant_swap swap = {.material = gltf_find_material(primitive, mapping)};
    gltf_value variants = gltf_array(mapping, "variants");
    for (uint32_t i = 0; i < gltf_count(variants) && gltf_charge(mapping, sizeof swap); i++) {
        gltf_value variant = gltf_resolve(gltf_element(variants, i), "variants");
        if (!variant.json)
            return;
        swap.variant = variant.index;
        if (mapped_at[swap.variant] > first_swap)
            gltf_warn(mapping, "a primitive has two materials for variant %u, and shows the first",
                      swap.variant);
        else if (gltf_allocated(file, ARRAY_PUSH(set->swaps, swap)))
            mapped_at[swap.variant] = set->swaps.count;
    }
}

static void add_swaps(gltf_shown_primitive shown, uint32_t *mapped_at) {
    model *out = shown.source.file->out;
    uint32_t first = out->variants.swaps.count;
    gltf_value mappings =
        gltf_array(gltf_extension(shown.source, "KHR_materials_variants"), "mappings");
    for (uint32_t i = 0; i < gltf_count(mappings) && gltf_charge(mappings, sizeof(variant_swap));
         i++)
        add_mapping(shown.source, gltf_element(mappings, i), first, mapped_at);
    for (uint32_t i = shown.first_part; i < shown.end_part; i++) {
        out->parts.items[i].first_swap = first;
        out->parts.items[i].swap_count = out->variants.swaps.count - first;
    }
}

void gltf_read_variants(gltf *file, const gltf_shown_primitive *primitives, uint32_t count) {
    uint32_t variant_count = gltf_list_count(file, "variants");
    if (variant_count > MAX_VARIANTS)
        gltf_fail(gltf_root(file), "%u variants are past the limit of %d", variant_count,
                  MAX_VARIANTS);
    key_set names = {0};
    for (uint32_t i = 0; i < variant_count && !file->failed; i++)
        add_name(gltf_item(file, "variants", i), &names);
    key_set_free(&names);
    uint32_t mapped_at[MAX_VARIANTS] = {0};
    for (uint32_t i = 0; i < count && !file->failed; i++)
        add_swaps(primitives[i], mapped_at);
}
