// Finds the meshes that are placed alike, and so can share a hittable and a BVH. One tree over a
// model's triangles is much faster than a tree over its overlapping parts. When one of them moves
// away, the others go on using that tree with a gap where it was.
#pragma once

#include "render/world/layout.h"

// A placement's part in a member, before members have numbers.
typedef struct membership {
    uint32_t leader;  // the member's first placement; NO_INDEX if it cannot be hit
    uint32_t company; // how many placements the shared tree has; 0 if it is alone
} membership;

// Declares the geometries that new meshes will share. Each placement that can be hit must have
// come in as its own leader; those that fill enough of such a geometry leave with one between them.
bool sharing_find(const layout *plan, geometry_store *store, const scene *s,
                  membership *memberships, failure *why);
