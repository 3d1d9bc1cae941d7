// The set of solids that a ray is inside.
//
// Only a closed surface has a volume. An open one, such as a lone quad, cannot be told to have been
// left, so it refracts against air, and the next surface of glass forgets it.
#pragma once

#include "device/data/world.h"
#include "device/material/material.h"

DEVICE_FN media media_none(void) {
    media none = {{NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX}};
    return none;
}

DEVICE_FN bool is_closed_solid(const world_view *world, uint32_t surface) {
    return surface != NO_INDEX && world->surfaces[surface].volume > 0.0f;
}

DEVICE_FN const material *solid_material(const world_view *world, uint32_t surface) {
    return library_material(&world->library, world->surfaces[surface].material);
}

DEVICE_FN float solid_ior(const world_view *world, uint32_t surface) {
    return clampf(solid_material(world, surface)->ior, 1.0f / MAX_IOR, MAX_IOR);
}

// The material that fills the space, or NO_INDEX for air.
DEVICE_FN uint32_t media_material(const world_view *world, const media *inside) {
    return inside->solids[0] == NO_INDEX ? NO_INDEX : world->surfaces[inside->solids[0]].material;
}

// The solid that rays refract by, or NO_INDEX for air.
DEVICE_FN uint32_t media_closed_solid(const world_view *world, const media *inside) {
    return is_closed_solid(world, inside->solids[0]) ? inside->solids[0] : NO_INDEX;
}

DEVICE_FN float media_ior(const world_view *world, const media *inside) {
    return is_closed_solid(world, inside->solids[0]) ? solid_ior(world, inside->solids[0]) : 1.0f;
}

DEVICE_FN void media_remove(media *inside, uint32_t place) {
    for (uint32_t i = place; i < MOST_MEDIA; i++)
        inside->solids[i] = i + 1 < MOST_MEDIA ? inside->solids[i + 1] : NO_INDEX;
}

DEVICE_FN void media_forget_open(const world_view *world, media *inside) {
    for (uint32_t i = 0; i < MOST_MEDIA; i++)
        if (!is_closed_solid(world, inside->solids[i]))
            inside->solids[i] = NO_INDEX;
}

// Open surfaces come last. Equal volumes go by the scene's order, whichever way the ray runs.
DEVICE_FN bool outranks(const world_view *world, uint32_t surface, uint32_t other) {
    if (other == NO_INDEX)
        return true;
    const surface_record *own = &world->surfaces[surface], *theirs = &world->surfaces[other];
    return own->volume > 0.0f && (own->volume == theirs->volume ? own->order < theirs->order
                                                                : own->volume < theirs->volume);
}

// Of too many, the largest is forgotten.
DEVICE_FN void media_enter(const world_view *world, media *inside, uint32_t surface) {
    for (uint32_t i = 0; i < MOST_MEDIA && surface != NO_INDEX; i++) {
        if (outranks(world, surface, inside->solids[i])) {
            uint32_t displaced = inside->solids[i];
            inside->solids[i] = surface;
            surface = displaced;
        }
    }
}

// A solid may be made of several meshes, so one of the same index of refraction will do. False if
// the ray was in neither.
DEVICE_FN bool media_leave(const world_view *world, media *inside, uint32_t surface) {
    uint32_t place = NO_INDEX;
    for (uint32_t i = 0; i < MOST_MEDIA && inside->solids[i] != NO_INDEX; i++)
        if (inside->solids[i] == surface ||
            (place == NO_INDEX && solid_ior(world, inside->solids[i]) == solid_ior(world, surface)))
            place = i;
    media_remove(inside, place);
    return place != NO_INDEX;
}

// What is left of light after a distance in a material, or in air for NO_INDEX.
DEVICE_FN vec3 transmittance(const world_view *world, uint32_t medium, float distance) {
    if (medium == NO_INDEX)
        return v3_all(1.0f);
    vec3 depth =
        v3_scale(material_absorption(library_material(&world->library, medium)), -distance);
    return v3(expf(depth.x), expf(depth.y), expf(depth.z));
}
