// The arguments of the kernels that describe each object of each view: path/tally.h.
#pragma once

#include "device/data/array.h"
#include "device/data/copy_args.h"
#include "device/data/wave.h"
#include "device/data/world.h"

// Some pixels. Zeroed, it has none, and every field only grows.
typedef struct pixel_tally {
    uint32_t count;
    uint32_t inverted_left, inverted_top;
    uint32_t right, bottom; // one past the last
} pixel_tally;

typedef struct object_tally {
    pixel_tally visible, whole;
} object_tally;

typedef struct tally_objects_args {
    world_view world;
    wave_desc wave;
    uint32_t object_count; // rows of each view, by id
    DEVICE_PTR(const uint32_t) instance;
    DEVICE_PTR(object_tally) tallies;
} tally_objects_args;

typedef struct report_tallies_args {
    DEVICE_PTR(const object_tally) tallies;
    array_view visible_pixels, whole_pixels, visible_box, whole_box, visible_share;
} report_tallies_args;

typedef struct report_poses_args {
    DEVICE_PTR(camera_record *const) d_camera;
    DEVICE_PTR(const follower_record) followers; // by id; all zeros for an id that is no object's
    uint32_t object_count, cameras_a_view;
    uint32_t views_a_world; // 0 if there is just one
    uint32_t columns;
    double origin[3]; // of the device's coordinates, in the scene's
    array_view poses; // as in copy_worlds_args
    array_view object_to_world, object_to_camera;
} report_poses_args;
