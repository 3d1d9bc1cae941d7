#include "render/world/geometry.h"

// The rest of a batch is built again when more than this share of it has gone.
#define MOST_WASTE 0.25

static mesh_entry new_entry(const mesh *source) {
    return (mesh_entry){NO_INDEX, NO_INDEX, NO_INDEX, source->placed_at,
                        .moved_at = source->moved_at};
}

static aabb splats_reach(const mesh *set) {
    aabb all = aabb_empty();
    for (uint32_t i = 0; i < set->vertex_count; i++) {
        vec3 reach = v3_all(MOST_SPLAT_DEVIATIONS * v3_largest(set->splats.shapes[i].scale));
        all = aabb_union(
            all, aabb_make(v3_sub(set->positions[i], reach), v3_add(set->positions[i], reach)));
    }
    return all;
}

aabb mesh_reach(const mesh *source) {
    if (mesh_is_splats(source))
        return splats_reach(mesh_on_host(source));
    vec3 radius = v3_all(source->triangle_count ? 0.0f : source->point_radius);
    return aabb_make(v3_sub(source->bounds.min, radius), v3_add(source->bounds.max, radius));
}

bool geometry_follow_scene(geometry_store *store, const scene *s, failure *why) {
    if (!ARRAY_RESERVE(store->meshes, s->meshes.count))
        return FAIL_OUT_OF_MEMORY(why);
    for (; store->meshes.count < s->meshes.count; store->meshes.count++)
        store->meshes.items[store->meshes.count] = new_entry(&s->meshes.items[store->meshes.count]);
    return true;
}

// Tells a geometry's meshes that they are in number `index`, or with NO_INDEX that it is gone.
static void tell_meshes(geometry_store *store, const geometry *whole, uint32_t index) {
    for (uint32_t part = 0; part < whole->part_count; part++) {
        uint32_t mesh_index = store->parts.items[whole->first_part + part].mesh;
        if (mesh_index == NO_INDEX)
            continue;
        mesh_entry *entry = &store->meshes.items[mesh_index];
        *(whole->part_count == 1 ? &entry->own_geometry : &entry->shared_geometry) = index;
        if (whole->part_count > 1)
            entry->shared_part = part;
    }
}

bool geometry_add(geometry_store *store, const scene *s, const uint32_t *meshes, uint32_t count,
                  failure *why) {
    geometry added = {
        .first_part = store->parts.count, .part_count = count, .bounds = aabb_empty()};
    uint64_t primitive_count = 0;
    for (uint32_t part = 0; part < count; part++) {
        const mesh *source = &s->meshes.items[meshes[part]];
        added.bounds = aabb_union(added.bounds, mesh_reach(source));
        added.is_points = !source->triangle_count;
        added.is_splats = mesh_is_splats(source);
        added.is_dynamic = mesh_is_dynamic(store, source);
        primitive_count += mesh_item_count(source);
        geometry_part listed = {meshes[part], .primitive_count = mesh_item_count(source)};
        if (!ARRAY_PUSH(store->parts, listed))
            return FAIL_OUT_OF_MEMORY(why);
    }
    if (primitive_count > MAX_MESH_ITEMS)
        return FAIL(why, STATUS_INPUT, "a mesh has %llu triangles or points; the limit is %u",
                    (unsigned long long)primitive_count, (unsigned)MAX_MESH_ITEMS);
    added.primitive_count = (uint32_t)primitive_count;
    tell_meshes(store, &added, store->geometries.count);
    store->meshes_built += count;
    return ARRAY_PUSH(store->geometries, added) || FAIL_OUT_OF_MEMORY(why);
}

static void batch_free(geometry_batch *batch, device *dev) {
    device_free(dev, &batch->attributes);
    device_free(dev, &batch->slots);
    device_free(dev, &batch->triangle_leaves);
    device_free(dev, &batch->links);
    device_free(dev, &batch->fitted);
    device_free(dev, &batch->moments);
}

static bool is_wasteful(const geometry_store *store, const geometry_batch *batch) {
    const geometry *last = &store->geometries.items[batch->end - 1];
    double all = 0.0, gone = 0.0;
    for (uint32_t i = store->geometries.items[batch->first].first_part;
         i < last->first_part + last->part_count; i++) {
        all += store->parts.items[i].primitive_count;
        gone += store->parts.items[i].mesh == NO_INDEX ? store->parts.items[i].primitive_count : 0;
    }
    return gone > MOST_WASTE * all;
}

// Closes the gaps too, by moving what stays towards the front.
static void free_wasteful_batches(geometry_store *store, device *dev) {
    uint32_t batches = 0, geometries = 0, parts = 0;
    for (uint32_t i = 0; i < store->batches.count; i++) {
        geometry_batch batch = store->batches.items[i];
        bool stays = !is_wasteful(store, &batch);
        uint32_t first = geometries;
        for (uint32_t index = batch.first; index < batch.end; index++) {
            geometry whole = store->geometries.items[index];
            tell_meshes(store, &whole, stays ? geometries : NO_INDEX);
            if (!stays)
                continue;
            memmove(store->parts.items + parts, store->parts.items + whole.first_part,
                    whole.part_count * sizeof(geometry_part));
            whole.batch = batches;
            whole.first_part = parts;
            parts += whole.part_count;
            store->geometries.items[geometries++] = whole;
        }
        batch.first = first;
        batch.end = geometries;
        if (stays)
            store->batches.items[batches++] = batch;
        else
            batch_free(&batch, dev);
    }
    store->batches.count = batches;
    store->geometries.count = store->built_count = geometries;
    store->parts.count = parts;
    device_free(dev, &store->attribute_buffer);
}

void geometry_admit_bending(geometry_store *store, const scene *s) {
    for (uint32_t i = 0; !store->admits_bending && i < store->meshes.count; i++)
        if (s->meshes.items[i].deformer)
            store->meshes.items[i].placed_at = ~s->meshes.items[i].placed_at;
    store->admits_bending = true;
}

void mesh_entry_unmeasure(mesh_entry *entry, device *dev) {
    device_free(dev, &entry->areas.triangles);
    entry->areas.made = entry->is_measured = false;
}

static bool is_replaced(const geometry_store *store, const scene *s, uint32_t index) {
    return index != NO_INDEX &&
           store->meshes.items[index].placed_at != s->meshes.items[index].placed_at;
}

bool geometry_drop_replaced(geometry_store *store, device *dev, const scene *s) {
    bool drops = false;
    for (uint32_t i = 0; i < store->parts.count; i++) {
        if (is_replaced(store, s, store->parts.items[i].mesh)) {
            store->parts.items[i].mesh = NO_INDEX;
            drops = true;
        }
    }
    for (uint32_t i = 0; i < store->meshes.count; i++) {
        if (is_replaced(store, s, i)) {
            mesh_entry_unmeasure(&store->meshes.items[i], dev);
            store->meshes.items[i] = new_entry(&s->meshes.items[i]);
        }
    }
    if (drops)
        free_wasteful_batches(store, dev);
    return drops;
}

void geometry_store_free(geometry_store *store, device *dev) {
    for (uint32_t i = 0; i < store->batches.count; i++)
        batch_free(&store->batches.items[i], dev);
    for (uint32_t i = 0; i < store->meshes.count; i++)
        mesh_entry_unmeasure(&store->meshes.items[i], dev);
    device_free(dev, &store->attribute_buffer);
    ARRAY_FREE(store->meshes);
    ARRAY_FREE(store->geometries);
    ARRAY_FREE(store->parts);
    ARRAY_FREE(store->batches);
}
