// What the host knows of the world on the device.
#pragma once

#include "render/world/environment.h"
#include "render/world/layout.h"

// A mesh's triangles by area, made when it first emits.
typedef struct area_table {
    device_buffer triangles;
    double area;
    bool made;
} area_table;

typedef struct light_store {
    ARRAY(uint32_t) placements;    // of each emitter; the environment's, if any, comes after these
    ARRAY(area_table) area_tables; // follows the scene's meshes
    device_buffer emitters, choices;
    uint32_t piece_count; // of all emitters but the environment
} light_store;

// How many surfaces are of each kind.
typedef struct glass_census {
    uint32_t solid, closed, clear;
} glass_census;

// A zeroed one is empty.
typedef struct world {
    scene_version version; // of the scene that it shows
    material_store materials;
    environment_store sky;
    geometry_store geometries;
    layout plan;
    light_store lights;
    ARRAY(surface_record) surfaces;
    glass_census glass;
    ARRAY(double) mesh_volumes; // follows the scene's meshes; each is measured when first needed
    // The device's coordinates are floats, measured from here.
    dvec3 origin;
    device_buffer handles, arena, surface_buffer, member_boxes, list_slots;
    dbox bounds; // of the scene, found when they are first asked for
    bool knows_bounds;
    uint32_t layouts; // how often it has been laid out
} world;

static inline bool world_has_glass(const world *w) {
    return w->glass.solid || w->glass.clear;
}
