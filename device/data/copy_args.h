// The arguments of the kernels that make many worlds of one: world/copy.h.
#pragma once

#include "device/data/array.h"
#include "device/data/world.h"

// How a member or a light follows an object whose pose differs from world to world.
typedef struct follower_record {
    double within[3][4]; // its transform into that object's space
    double scale[3];     // of that object, which a position and a quaternion leave as it is
    uint32_t column;     // of that object in the arrays; NO_INDEX if it follows none
    uint32_t unused;
} follower_record;

typedef struct tint_record {
    uint32_t column; // as above, for a surface
    uint32_t place;  // among each world's own materials
} tint_record;

// Each is the first bad row of its array, inverted, so that zero is none.
typedef struct copy_faults {
    uint32_t pose, color;
} copy_faults;

// Each kernel fills an array of which every world has a stretch, from the one world's.
typedef struct copy_worlds_args {
    array_view poses, colors; // `columns` rows for each world
    uint32_t columns;
    uint32_t member_count, surface_count, emitter_count, tinted_count; // of one world
    uint32_t shared_materials;                                         // which come first
    // Where worlds are instants, attributes from the first number on are of posed copies, of which
    // each instant has the second number.
    uint32_t first_posed, posed_count;
    double origin[3]; // of the device's coordinates, in the scene's
    float farthest, most_scale;
    DEVICE_PTR(const follower_record) followers; // of the members, and then the emitters
    DEVICE_PTR(const tint_record) tints;
    DEVICE_PTR(const hittable_record) members;
    DEVICE_PTR(const surface_record) surfaces;
    DEVICE_PTR(const emitter) emitters;
    DEVICE_PTR(hittable_record) all_members;
    DEVICE_PTR(surface_record) all_surfaces;
    DEVICE_PTR(emitter) all_emitters;
    DEVICE_PTR(material_head) all_materials;
    DEVICE_PTR(copy_faults) faults;
} copy_worlds_args;
typedef copy_worlds_args copy_members_args, copy_surfaces_args, copy_emitters_args;
