// Which hittable each of the scene's placements belongs to, and how that follows edits.
#pragma once

#include "render/world/geometry.h"
#include "scene/revisions.h"
#include "scene/space/placement.h"

typedef struct member {
    uint32_t placement; // the first of those in it; they all have its transform
    uint32_t placement_count;
    uint32_t geometry;      // NO_INDEX for a shape
    uint32_t first_surface; // one for each part of the geometry
} member;

typedef struct placement_home {
    uint32_t member; // NO_INDEX for a light, or for what cannot be hit
    uint32_t part;
} placement_home;

// What moves or bends with time.
typedef struct layout_motion {
    object_range objects; // covers it all; ends at 0 if there is none
    bool has_lights, has_bent_meshes;
    bool has_vanished; // some of it is scaled to nothing just now
} layout_motion;

typedef struct layout {
    ARRAY(placement) placements; // in the order of their objects
    ARRAY(placement_home) homes; // of each placement
    ARRAY(member) members;
    uint32_t surface_count;
    layout_motion motion;
    bool keeps_specks; // what has vanished has a member even so, as it may grow within an exposure
    ARRAY(bool) apart; // by id: objects that share a hittable with no other
    bool keeps_trees_whole; // a shared tree is used only if all its meshes are there
} layout;

// Stands for a scale of 0 where a member must have a transform. It is a little aside, so that a ray
// which is aimed exactly at the point misses it.
static inline affine speck_at(dvec3 point) {
    const double size = 1e-12;
    return (affine){{size, 0, 0}, {0, size, 0}, {0, 0, size}, d3_add(point, d3(3e-9, 5e-9, 7e-9))};
}

// A transform that flattens space leaves nothing that a ray could be brought into.
static inline bool can_be_hit(const placement *placed) {
    affine inverse;
    return placed->kind != PLACED_LIGHT && affine_invert(placed->transform, &inverse);
}

static inline int compare_transforms(const placement *a, const placement *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal pixels
    return memcmp(&a->transform, &b->transform, sizeof a->transform);
}

// These two ask for more of later plans. Each says whether the present one falls short; the first
// in `is_news`, since it is false when out of memory.
bool layout_set_apart(layout *plan, uint32_t object_id, bool *is_news);
bool layout_keep_whole(layout *plan, const geometry_store *store);

// What layout_follow found to differ.
typedef struct layout_news {
    uint32_t first_member, end_member; // covers those that moved
    uint32_t first_placement, end_placement;
} layout_news;

// Takes in the poses and lights of those objects. False if the layout cannot stay as it is, and
// must be planned again.
bool layout_follow(layout *plan, const scene *s, object_range changed, layout_news *news);
// Adds the meshes whose vertices have moved since that revision.
void layout_follow_vertices(const layout *plan, const scene *s, uint64_t since, layout_news *news);

void layout_free(layout *plan);
