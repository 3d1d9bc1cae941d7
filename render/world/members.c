#include "render/world/members.h"

#include "scene/util/memory.h"
#include "scene/util/parallel.h"

typedef struct member_tally {
    size_t members, surfaces;
} member_tally;

typedef struct numbering {
    layout *plan;
    const geometry_store *store;
    const membership *memberships;
    atomic_bool *stands_alone;         // of each mesh, anywhere
    member_tally tallies[MOST_SLICES]; // of each slice, and later of all that come before it
} numbering;

static uint32_t geometry_led_by(const numbering *n, uint32_t leader) {
    const placement *placed = &n->plan->placements.items[leader];
    if (placed->kind != PLACED_MESH)
        return NO_INDEX;
    const mesh_entry *entry = &n->store->meshes.items[placed->index];
    return n->memberships[leader].company ? entry->shared_geometry : entry->own_geometry;
}

static void tally_member(member_tally *tally, const numbering *n, uint32_t leader) {
    tally->members++;
    tally->surfaces += n->memberships[leader].company
                           ? n->store->geometries.items[geometry_led_by(n, leader)].part_count
                           : 1;
}

static void count_members(void *context, slice own) {
    numbering *n = context;
    member_tally tally = {0};
    for (uint32_t i = own.first; i < own.end; i++) {
        const placement *placed = &n->plan->placements.items[i];
        if (n->memberships[i].leader != i)
            continue;
        tally_member(&tally, n, i);
        // Read first, since threads that all wrote one flag would take turns.
        if (!n->memberships[i].company && placed->kind == PLACED_MESH &&
            !n->stands_alone[placed->index])
            n->stands_alone[placed->index] = true;
    }
    n->tallies[own.number] = tally;
}

static void list_members(void *context, slice own) {
    const numbering *n = context;
    member_tally before = n->tallies[own.number];
    for (uint32_t i = own.first; i < own.end; i++) {
        membership taken = n->memberships[i];
        const placement *placed = &n->plan->placements.items[i];
        n->plan->homes.items[i] =
            (placement_home){taken.leader == i ? (uint32_t)before.members : NO_INDEX,
                             taken.company ? n->store->meshes.items[placed->index].shared_part : 0};
        if (taken.leader != i)
            continue;
        n->plan->members.items[before.members] =
            (member){i, maxu(taken.company, 1), geometry_led_by(n, i), (uint32_t)before.surfaces};
        tally_member(&before, n, i);
    }
}

static void follow_leaders(void *context, slice own) {
    const numbering *n = context;
    placement_home *homes = n->plan->homes.items;
    for (uint32_t i = own.first; i < own.end; i++)
        if (n->memberships[i].leader < i)
            homes[i].member = homes[n->memberships[i].leader].member;
}

static bool make_room(numbering *n, failure *why) {
    layout *plan = n->plan;
    uint32_t slices = parallel_slices(plan->placements.count, SLICE_ITEMS, count_members, n);
    member_tally all = {0};
    for (uint32_t i = 0; i < slices; i++) {
        member_tally own = n->tallies[i];
        n->tallies[i] = all;
        all = (member_tally){all.members + own.members, all.surfaces + own.surfaces};
    }
    if (all.members > MAX_INSTANCES || all.surfaces >= NO_INDEX)
        return FAIL(why, STATUS_INPUT, "the scene has too many instances; the limit is %u",
                    (unsigned)MAX_INSTANCES);
    plan->surface_count = (uint32_t)all.surfaces;
    return (ARRAY_RENEW(plan->members, all.members) &&
            ARRAY_RENEW(plan->homes, plan->placements.count)) ||
           FAIL_OUT_OF_MEMORY(why);
}

bool members_number(layout *plan, geometry_store *store, const scene *s,
                    const membership *memberships, failure *why) {
    numbering n = {plan, store, memberships,
                   .stands_alone = calloc(s->meshes.count + 1, sizeof(atomic_bool))};
    bool ok = n.stands_alone ? make_room(&n, why) : FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; ok && i < s->meshes.count; i++)
        if (n.stands_alone[i] && store->meshes.items[i].own_geometry == NO_INDEX)
            ok = geometry_add(store, s, &i, 1, why);
    free(n.stands_alone);
    if (ok) {
        parallel_slices(plan->placements.count, SLICE_ITEMS, list_members, &n);
        parallel_slices(plan->placements.count, SLICE_ITEMS, follow_leaders, &n);
    }
    return ok;
}
