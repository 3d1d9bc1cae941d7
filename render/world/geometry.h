// Meshes on the device: their BVHs and vertex attributes. Each is uploaded when it is first placed,
// and stays for as long as the scene has it, so that no edit or undo has to build it again.
#pragma once

#include "device/device.h"
#include "scene/scene.h"

// One BVH, over one mesh or over several that were placed alike.
typedef struct geometry {
    uint32_t batch;
    uint32_t first_part, part_count;
    uint32_t primitive_count;
    bool is_points, is_splats, is_dynamic; // splats are points too
    aabb bounds;
    uint32_t root; // BVH_NO_LINK if nothing in it can be hit
} geometry;

typedef struct geometry_part {
    uint32_t mesh; // NO_INDEX once the scene has removed or replaced it
    uint32_t primitive_count;
    device_address triangle_leaves;
    mesh_attributes attributes;
} geometry_part;

// Geometries that were built together, and share their buffers. A dynamic one is alone.
typedef struct geometry_batch {
    uint32_t first, end;
    device_buffer attributes, slots, triangle_leaves;
    device_buffer links, fitted; // of a dynamic one; see refit.h
    float fresh_looseness;
    device_buffer moments; // once a signed distance has been asked for
} geometry_batch;

// A mesh's triangles by area, made when it first emits.
typedef struct area_table {
    device_buffer triangles;
    double area;
    bool made;
} area_table;

typedef struct mesh_entry {
    uint32_t own_geometry;                 // NO_INDEX until it needs one to itself
    uint32_t shared_geometry, shared_part; // NO_INDEX if it shares none
    uint64_t placed_at, moved_at;          // as the mesh had them
    area_table areas;
    double volume; // once `is_measured`
    bool is_measured;
} mesh_entry;

typedef struct geometry_store {
    ARRAY(mesh_entry) meshes; // follows the scene's
    ARRAY(geometry) geometries;
    ARRAY(geometry_part) parts;
    ARRAY(geometry_batch) batches;
    uint32_t built_count;           // geometries from here on wait for geometry_build_new()
    device_buffer attribute_buffer; // of each part
    bool admits_bending;            // since the scene first had a time
    bool refine;                    // whether new BVHs get the slow, optional stage
    uint64_t meshes_built;
    double bvh_ms; // spent on these and the list's, since world_follow last began
} geometry_store;

static inline bool mesh_has_attributes(const mesh *source) {
    return source->normals || source->tangents || source->uvs[0] || source->uvs[1] ||
           source->colors || mesh_is_splats(source);
}

// Such a mesh has a tree of its own, with no split triangles, which can be refitted.
static inline bool mesh_is_dynamic(const geometry_store *store, const mesh *source) {
    return source->moved_at || (store->admits_bending && source->deformer);
}

static inline geometry_batch *batch_of(const geometry_store *store, const geometry *built) {
    return &store->batches.items[built->batch];
}

// With its points' radius, or as far as its splats show.
aabb mesh_reach(const mesh *source);

// Makes an entry for each mesh that the scene has gained.
bool geometry_follow_scene(geometry_store *store, const scene *s, failure *why);

// Declares a geometry of these meshes: their own if there is one, else one that they share.
bool geometry_add(geometry_store *store, const scene *s, const uint32_t *meshes, uint32_t count,
                  failure *why);

// Marks the meshes that can bend as replaced, so that they get dynamic trees.
void geometry_admit_bending(geometry_store *store, const scene *s);

// Forgets what was measured of a mesh's vertices.
void mesh_entry_unmeasure(mesh_entry *entry, device *dev);
// Lets go of the meshes that the scene has removed or replaced, and frees each batch that is then
// much too large. If that returns true, geometries have new numbers.
bool geometry_drop_replaced(geometry_store *store, device *dev, const scene *s);

void geometry_store_free(geometry_store *store, device *dev);
