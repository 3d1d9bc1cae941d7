#include "render/world/geometry.h"

bool geometry_follow_scene(geometry_store *store, const scene *s, failure *why) {
    if (!ARRAY_RESERVE(store->meshes, s->meshes.count) ||
        !ARRAY_RESERVE(store->attributes, s->meshes.count))
        return FAIL_OUT_OF_MEMORY(why);
    while (store->meshes.count < s->meshes.count) {
        store->meshes.items[store->meshes.count++] = (mesh_entry){NO_INDEX, NO_INDEX, NO_INDEX};
        store->attributes.items[store->attributes.count++] = (mesh_attributes){0};
    }
    return true;
}

bool geometry_add(geometry_store *store, const scene *s, const uint32_t *meshes, uint32_t count,
                  failure *why) {
    geometry added = {
        .first_part = store->parts.count, .part_count = count, .bounds = aabb_empty()};
    uint64_t primitive_count = 0;
    for (uint32_t part = 0; part < count; part++) {
        const mesh *source = &s->meshes.items[meshes[part]];
        vec3 radius = v3_all(source->triangle_count ? 0.0f : source->point_radius);
        added.bounds = aabb_union(added.bounds, aabb_make(v3_sub(source->bounds.min, radius),
                                                          v3_add(source->bounds.max, radius)));
        added.is_points = !source->triangle_count;
        primitive_count += mesh_item_count(source);
        if (!ARRAY_PUSH(store->parts, ((geometry_part){.mesh = meshes[part]})))
            return FAIL_OUT_OF_MEMORY(why);
        mesh_entry *entry = &store->meshes.items[meshes[part]];
        if (count == 1)
            entry->own_geometry = store->geometries.count;
        else
            *entry = (mesh_entry){NO_INDEX, store->geometries.count, part};
    }
    if (primitive_count > MAX_MESH_ITEMS)
        return FAIL(why, STATUS_INPUT, "a mesh has %llu triangles or points; the limit is %u",
                    (unsigned long long)primitive_count, (unsigned)MAX_MESH_ITEMS);
    added.primitive_count = (uint32_t)primitive_count;
    return ARRAY_PUSH(store->geometries, added) || FAIL_OUT_OF_MEMORY(why);
}

void geometry_store_free(geometry_store *store, device *dev) {
    for (uint32_t i = 0; i < store->buffers.count; i++)
        device_free(dev, &store->buffers.items[i]);
    device_free(dev, &store->attribute_buffer);
    ARRAY_FREE(store->meshes);
    ARRAY_FREE(store->attributes);
    ARRAY_FREE(store->geometries);
    ARRAY_FREE(store->parts);
    ARRAY_FREE(store->buffers);
}
