// The world on the device, and the order in which it is built and kept up to date.
#pragma once

#include "render/world/lights.h"

// A zeroed one is empty.
typedef struct world {
    material_store materials;
    environment_store sky;
    geometry_store geometries;
    layout plan;
    light_store lights;
    ARRAY(uint32_t) member_gaps;
    // The device's coordinates are floats, measured from here.
    dvec3 origin;
    device_buffer handles, arena, surfaces, member_boxes, list_slots;
    double list_bvh_ms; // a running total
} world;

// For a new world, say that everything has changed. The device's work may still be under way.
bool world_update(world *w, device *dev, const scene *s, scene_change change, failure *why);

// The origin that suits a camera: near what it looks at, so that floats are finest there.
dvec3 world_origin_for(const camera *view);

// Constructs everything again if the origin is new. The camera is then out of date.
bool world_set_origin(world *w, device *dev, const scene *s, dvec3 origin, failure *why);

// Creates the camera on the device, first moving the origin if this view needs that.
bool world_set_camera(world *w, device *dev, const scene *s, const camera *view, double aspect,
                      failure *why);

world_view world_get_view(const world *w);
void world_free(world *w, device *dev);
