// Posed copies of skinned and morphed meshes. A troupe is all the copies of one mesh, which are
// posed and fitted together. A role is one way of playing a clip, so objects that are in step share
// it.
#pragma once

#include "render/world/instants.h"

typedef struct role {
    uint32_t troupe, place; // among that troupe's roles
    playback play;
    device_buffer moments; // once a signed distance has been asked for
} role;

// Copies are counted role by role, and then instant by instant.
typedef struct troupe {
    uint32_t mesh, model, geometry;
    uint32_t role_count, first_role; // the latter sums the former over earlier troupes
    bend_args args;
    device_buffer deformer; // its arrays, and the rig's if it is its model's first troupe
    device_buffer slots, fitted, arrivals, normals, tangents;
} troupe;

typedef struct troupe_store {
    ARRAY(troupe) troupes;
    ARRAY(role) roles;
    index_list member_roles; // NO_INDEX for a member that does not bend; empty if none does
    uint64_t primitives;     // of all roles
    uint32_t seat_count, instant_count;
    device_buffer seats;
    device_buffer attributes; // of the geometries' parts, and then of each instant's roles
} troupe_store;

// Starts afresh, for a layout whose geometries have been built. Pose it next.
bool troupes_cast(troupe_store *store, device *dev, const layout *plan, const scene *s,
                  failure *why);
// At the scene's time, and at any later instants.
bool troupes_pose(troupe_store *store, device *dev, const geometry_store *geometries,
                  const scene *s, const instant_plan *instants, failure *why);
// Points the records of a create_world at their copies.
void troupes_seat(const troupe_store *store, device *dev, const create_world_args *world_args,
                  bool worlds_are_instants);

// NO_INDEX if it does not bend.
static inline uint32_t role_of_member(const troupe_store *store, uint32_t member_index) {
    return store->member_roles.count ? store->member_roles.items[member_index] : NO_INDEX;
}

// The tree of its copy at the scene's time.
device_buffer role_slots(const troupe_store *store, const geometry_store *geometries,
                         const role *played);

void troupe_store_free(troupe_store *store, device *dev);
