// The list of things that light sampling aims at, and how likely each is.
#pragma once

#include "render/world/environment.h"
#include "render/world/layout.h"

// A mesh's triangles by area, made when it first emits.
typedef struct area_table {
    device_buffer triangles;
    double area;
    uint32_t count;
    bool made;
} area_table;

typedef struct light_store {
    ARRAY(uint32_t) placements;    // of each emitter; the environment's, if any, comes after these
    ARRAY(area_table) area_tables; // follows the scene's meshes
    device_buffer emitters, choices;
} light_store;

// What the lights are made from.
typedef struct light_sources {
    const layout *plan;
    const geometry_store *geometries;
    const material_store *materials;
    const environment_store *sky;
    dvec3 origin; // of the device's coordinates
} light_sources;

// Finds the placements that emit, and sets `differ` unless they are the ones that it last found.
bool lights_find(light_store *store, device *dev, const scene *s, const light_sources *from,
                 bool *differ, failure *why);
// Uploads them as they now stand, and gives the list for create_lights.
bool lights_upload(light_store *store, device *dev, const light_sources *from, light_list *list,
                   failure *why);
void light_store_free(light_store *store, device *dev);
