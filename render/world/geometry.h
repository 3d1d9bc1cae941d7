// Meshes on the device: their BVHs and vertex attributes. Each is uploaded when it is first placed,
// and stays until the world is freed, so that no edit or undo has to build it again.
#pragma once

#include "device/device.h"
#include "scene/scene.h"

// One BVH, over one mesh or over several that were placed alike.
typedef struct geometry {
    uint32_t first_part, part_count;
    uint32_t primitive_count;
    bool is_points;
    aabb bounds;
    device_address slots;
    uint32_t root; // BVH_NO_LINK if nothing in it can be hit
} geometry;

typedef struct geometry_part {
    uint32_t mesh;
    device_address triangle_leaves;
} geometry_part;

typedef struct mesh_entry {
    uint32_t own_geometry;                 // NO_INDEX until it needs one to itself
    uint32_t shared_geometry, shared_part; // NO_INDEX if it shares none
} mesh_entry;

typedef struct geometry_store {
    ARRAY(mesh_entry) meshes; // these two follow the scene's meshes
    ARRAY(mesh_attributes) attributes;
    ARRAY(geometry) geometries;
    ARRAY(geometry_part) parts;
    uint32_t built_count; // geometries from here on wait for geometry_build_new()
    ARRAY(device_buffer) buffers;
    device_buffer attribute_buffer;
    bool refine;   // whether new BVHs get the slow, optional stage
    double bvh_ms; // spent on these and the list's, since world_follow last began
} geometry_store;

static inline bool mesh_has_attributes(const mesh *source) {
    return source->normals || source->tangents || source->uvs[0] || source->uvs[1] ||
           source->colors;
}

// Makes an entry for each mesh that the scene has gained.
bool geometry_follow_scene(geometry_store *store, const scene *s, failure *why);

// Declares a geometry of these meshes: their own if there is one, else one that they share.
bool geometry_add(geometry_store *store, const scene *s, const uint32_t *meshes, uint32_t count,
                  failure *why);

void geometry_store_free(geometry_store *store, device *dev);
