// What differs between the views and the worlds of a batch, in a caller's arrays.
#pragma once

#include "render/arrays/layout.h"
#include "scene/camera.h"

// A row for each view. With no data, every view is through the one camera that is given beside it.
typedef struct camera_arrays {
    caller_array intrinsics, poses, distortion;
    caller_array next_poses;    // a frame later; with no data, they stand still
    uint32_t coefficient_count; // in a row of `distortion`, which may have no data
    projection projection;      // not orthographic. A panorama needs no intrinsics
} camera_arrays;

static inline camera_arrays cameras_from_row(camera_arrays all, uint32_t first) {
    all.intrinsics = array_from_row(all.intrinsics, first);
    all.poses = array_from_row(all.poses, first);
    all.next_poses = array_from_row(all.next_poses, first);
    all.distortion = array_from_row(all.distortion, first);
    return all;
}

// Copies of a scene, in which some objects have poses and colours of their own.
typedef struct world_arrays {
    uint32_t count;          // 0 for the scene as it is
    const uint32_t *objects; // indices
    uint32_t object_count;
    caller_array poses, colors; // `object_count` rows for each world. Either may have no data
    // Unless this is NULL, the rows are those of placements, not of `objects`: it has the column of
    // each, or NO_INDEX.
    const uint32_t *placement_columns;
} world_arrays;

// Each world has the same number of views, which follow each other.
typedef struct view_batch {
    uint32_t view_count;
    camera_arrays cameras;
    world_arrays worlds;
} view_batch;

static inline world_arrays worlds_slice(world_arrays all, uint32_t first, uint32_t count) {
    all.count = all.count ? count : 0;
    all.poses = array_from_row(all.poses, first * all.object_count);
    all.colors = array_from_row(all.colors, first * all.object_count);
    return all;
}

// Of `total` items, shared evenly among the worlds: how many each has, or 0 if there are no worlds.
static inline uint32_t share_of_each_world(const world_arrays *worlds, uint32_t total) {
    return worlds->count ? total / worlds->count : 0;
}

// Some items in a row: whole worlds, or a part of one.
typedef struct batch_part {
    uint32_t count;
    world_arrays worlds;
} batch_part;

// The longest part from item `first` on, within both limits.
static inline batch_part batch_part_from(const world_arrays *all, uint32_t total, uint32_t first,
                                         uint32_t most_items, uint32_t most_worlds) {
    uint32_t each = share_of_each_world(all, total), count = minu(total - first, most_items);
    if (!each)
        return (batch_part){count, *all};
    uint32_t worlds = minu(count / each, most_worlds);
    count = worlds && first % each == 0 ? worlds * each : minu(count, each - first % each);
    return (batch_part){count, worlds_slice(*all, first / each, maxu(count / each, 1))};
}
