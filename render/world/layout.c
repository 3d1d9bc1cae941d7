#include "render/world/layout.h"

typedef struct planner {
    layout *plan;
    geometry_store *store;
    const scene *s;
    index_list candidates; // placements, sorted so that those which could share come together
    index_list run;
    failure *why;
} planner;

// A transform that flattens space leaves nothing that a ray could be brought into.
static bool can_be_hit(const placement *placed) {
    affine inverse;
    return placed->kind != PLACED_LIGHT && affine_invert(placed->transform, &inverse);
}

static bool collect(void *context, const placement *placed) {
    layout *plan = context;
    if (placed->moves || placed->bends)
        plan->moving = (object_range){minu(plan->moving.first, placed->object), placed->object + 1};
    plan->has_moving_lights |= placed->moves && placed->kind == PLACED_LIGHT;
    plan->has_bent_meshes |= placed->bends;
    placement kept = *placed;
    if (placed->moves && placed->kind != PLACED_LIGHT && !can_be_hit(placed)) {
        plan->has_vanished = true;
        kept.transform = plan->keeps_specks ? speck_at(kept.transform.origin) : kept.transform;
    }
    return ARRAY_PUSH(plan->placements, kept) &&
           ARRAY_PUSH(plan->homes, ((placement_home){NO_INDEX, 0}));
}

static const placement *candidate(const planner *p, uint32_t index) {
    return &p->plan->placements.items[p->candidates.items[index]];
}

static mesh_entry *entry_of(const planner *p, const placement *placed) {
    return &p->store->meshes.items[placed->index];
}

static int compare_transforms(const placement *a, const placement *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal pixels
    return memcmp(&a->transform, &b->transform, sizeof a->transform);
}

static uint32_t apart_key(const layout *plan, const placement *placed) {
    uint32_t id = placed->object_id;
    return placed->moves || (id < plan->apart.count && plan->apart.items[id]) ? id : 0;
}

static int compare_sharing(const planner *p, const placement *a, const placement *b) {
    uint32_t a_geometry = entry_of(p, a)->shared_geometry,
             b_geometry = entry_of(p, b)->shared_geometry;
    if (a_geometry != b_geometry)
        return a_geometry < b_geometry ? -1 : 1;
    uint32_t a_key = apart_key(p->plan, a), b_key = apart_key(p->plan, b);
    if (a_key != b_key)
        return a_key < b_key ? -1 : 1;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return compare_transforms(a, b);
}

static int compare_candidates(const void *a, const void *b, void *context) {
    const planner *p = context;
    uint32_t a_index = *(const uint32_t *)a, b_index = *(const uint32_t *)b;
    int order = compare_sharing(p, &p->plan->placements.items[a_index],
                                &p->plan->placements.items[b_index]);
    return order ? order : (a_index > b_index) - (a_index < b_index);
}

// Sorts the candidates, and calls `visit` for each run that has one geometry and one transform.
static bool for_each_run(planner *p, bool (*visit)(planner *, uint32_t first, uint32_t end)) {
    if (p->candidates.count > 1)
        qsort_r(p->candidates.items, p->candidates.count, sizeof(uint32_t), compare_candidates, p);
    for (uint32_t first = 0, end = 0; first < p->candidates.count; first = end) {
        while (end < p->candidates.count &&
               compare_sharing(p, candidate(p, first), candidate(p, end)) == 0)
            end++;
        if (!visit(p, first, end))
            return false;
    }
    p->candidates.count = 0;
    return true;
}

static bool declare_shared(planner *p, uint32_t first, uint32_t end) {
    p->run.count = 0;
    uint64_t primitives = 0;
    for (uint32_t i = first; i < end; i++) {
        uint32_t mesh_index = candidate(p, i)->index;
        primitives += p->s->meshes.items[mesh_index].triangle_count;
        if (primitives <= BVH_MOST_ITEMS && !ARRAY_PUSH(p->run, mesh_index))
            return FAIL_OUT_OF_MEMORY(p->why);
    }
    return p->run.count < 2 || geometry_add(p->store, p->s, p->run.items, p->run.count, p->why);
}

// A mesh has one chance to join others, where it is first placed; so none is in more than two BVHs.
static bool share_new_meshes(planner *p) {
    bool *seen = calloc(p->s->meshes.count + 1, sizeof *seen);
    bool ok = seen;
    for (uint32_t i = 0; ok && i < p->plan->placements.count; i++) {
        const placement *placed = &p->plan->placements.items[i];
        if (placed->kind != PLACED_MESH || seen[placed->index])
            continue;
        seen[placed->index] = true;
        const mesh_entry *entry = entry_of(p, placed);
        if (entry->own_geometry == NO_INDEX && entry->shared_geometry == NO_INDEX &&
            p->s->meshes.items[placed->index].triangle_count &&
            !mesh_is_dynamic(p->store, &p->s->meshes.items[placed->index]))
            ok = ARRAY_PUSH(p->candidates, i);
    }
    free(seen);
    return ok ? for_each_run(p, declare_shared) : FAIL_OUT_OF_MEMORY(p->why);
}

static bool add_member(planner *p, uint32_t placement_index, uint32_t count,
                       uint32_t geometry_index) {
    member added = {placement_index, count, geometry_index, p->plan->surface_count};
    uint32_t parts =
        geometry_index == NO_INDEX ? 1 : p->store->geometries.items[geometry_index].part_count;
    if (p->plan->members.count == MAX_INSTANCES || parts >= NO_INDEX - p->plan->surface_count)
        return FAIL(p->why, STATUS_INPUT, "the scene has too many instances; the limit is %u",
                    (unsigned)MAX_INSTANCES);
    p->plan->surface_count += parts;
    return ARRAY_PUSH(p->plan->members, added) || FAIL_OUT_OF_MEMORY(p->why);
}

// The run becomes one member, if it fills at least half of its geometry.
static bool place_shared(planner *p, uint32_t first, uint32_t end) {
    uint32_t geometry_index = entry_of(p, candidate(p, first))->shared_geometry;
    const geometry *shared = &p->store->geometries.items[geometry_index];
    if (!ARRAY_RESERVE(p->run, shared->part_count))
        return FAIL_OUT_OF_MEMORY(p->why);
    uint32_t *holders = p->run.items, count = 0, present = 0; // the placement that fills each part
    for (uint32_t i = first; i < end; i++)
        holders[entry_of(p, candidate(p, i))->shared_part] = NO_INDEX;
    for (uint32_t i = first; i < end; i++) {
        uint32_t *holder = &holders[entry_of(p, candidate(p, i))->shared_part];
        if (*holder == NO_INDEX) {
            *holder = i;
            count++;
            present += p->s->meshes.items[candidate(p, i)->index].triangle_count;
        }
    }
    if ((p->plan->keeps_trees_whole ? 1 : 2) * present < shared->primitive_count)
        return true;
    for (uint32_t i = first; i < end; i++) {
        uint32_t part = entry_of(p, candidate(p, i))->shared_part;
        if (holders[part] == i)
            p->plan->homes.items[p->candidates.items[i]] =
                (placement_home){p->plan->members.count, part};
    }
    return add_member(p, p->candidates.items[first], count, geometry_index);
}

static bool place_sharers(planner *p) {
    for (uint32_t i = 0; i < p->plan->placements.count; i++) {
        const placement *placed = &p->plan->placements.items[i];
        if (placed->kind == PLACED_MESH && entry_of(p, placed)->shared_geometry != NO_INDEX &&
            can_be_hit(placed) && !ARRAY_PUSH(p->candidates, i))
            return FAIL_OUT_OF_MEMORY(p->why);
    }
    return for_each_run(p, place_shared);
}

static bool place_the_rest(planner *p) {
    for (uint32_t i = 0; i < p->plan->placements.count; i++) {
        const placement *placed = &p->plan->placements.items[i];
        if (p->plan->homes.items[i].member != NO_INDEX || !can_be_hit(placed))
            continue;
        bool is_mesh = placed->kind == PLACED_MESH;
        if (is_mesh && entry_of(p, placed)->own_geometry == NO_INDEX &&
            !geometry_add(p->store, p->s, &placed->index, 1, p->why))
            return false;
        p->plan->homes.items[i].member = p->plan->members.count;
        if (!add_member(p, i, 1, is_mesh ? entry_of(p, placed)->own_geometry : NO_INDEX))
            return false;
    }
    return true;
}

bool layout_plan(layout *plan, geometry_store *store, const scene *s, failure *why) {
    plan->placements.count = plan->homes.count = plan->members.count = plan->surface_count = 0;
    plan->moving = (object_range){NO_INDEX, 0};
    plan->has_moving_lights = plan->has_bent_meshes = plan->has_vanished = false;
    if (!scene_visit(s, 0, s->objects.count, collect, plan))
        return FAIL_OUT_OF_MEMORY(why);
    planner p = {.plan = plan, .store = store, .s = s, .why = why};
    bool ok = geometry_follow_scene(store, s, why) && share_new_meshes(&p) && place_sharers(&p) &&
              place_the_rest(&p);
    ARRAY_FREE(p.candidates);
    ARRAY_FREE(p.run);
    return ok;
}

bool layout_set_apart(layout *plan, uint32_t object_id, bool *is_news) {
    while (plan->apart.count <= object_id)
        if (!ARRAY_PUSH(plan->apart, false))
            return false;
    *is_news |= !plan->apart.items[object_id];
    return plan->apart.items[object_id] = true;
}

bool layout_keep_whole(layout *plan, const geometry_store *store) {
    bool has_gaps = false;
    for (uint32_t i = 0; !plan->keeps_trees_whole && i < plan->members.count; i++) {
        const member *listed = &plan->members.items[i];
        has_gaps |= listed->geometry != NO_INDEX &&
                    listed->placement_count < store->geometries.items[listed->geometry].part_count;
    }
    plan->keeps_trees_whole = true;
    return has_gaps;
}

typedef struct follower {
    layout *plan;
    layout_news *news;
} follower;

static bool follow_placement(void *context, const placement *placed) {
    layout *plan = ((follower *)context)->plan;
    layout_news *news = ((follower *)context)->news;
    uint32_t index = news->end_placement++, home = plan->homes.items[index].member;
    bool moved = compare_transforms(&plan->placements.items[index], placed) != 0;
    plan->placements.items[index] = *placed;
    if (home == NO_INDEX || !moved)
        return !moved || !can_be_hit(placed);
    news->first_member = minu(news->first_member, home);
    news->end_member = maxu(news->end_member, home + 1);
    // Placements that move with time share a member only with those that go along.
    return (plan->members.items[home].placement_count == 1 || placed->moves) && can_be_hit(placed);
}

static uint32_t first_placement_from(const layout *plan, uint32_t object) {
    uint32_t low = 0, high = plan->placements.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (plan->placements.items[middle].object < object)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool layout_follow(layout *plan, const scene *s, object_range changed, layout_news *news) {
    uint32_t first = first_placement_from(plan, changed.first);
    *news = (layout_news){NO_INDEX, 0, first, first};
    return scene_visit(s, changed.first, changed.end, follow_placement, &(follower){plan, news});
}

void layout_follow_vertices(const layout *plan, const scene *s, uint64_t since, layout_news *news) {
    for (uint32_t i = 0; i < plan->placements.count; i++) {
        const placement *placed = &plan->placements.items[i];
        uint32_t home = plan->homes.items[i].member;
        if (placed->kind != PLACED_MESH || home == NO_INDEX ||
            s->meshes.items[placed->index].moved_at <= since)
            continue;
        bool is_first = news->first_placement == news->end_placement;
        *news = (layout_news){minu(news->first_member, home), maxu(news->end_member, home + 1),
                              is_first ? i : minu(news->first_placement, i),
                              is_first ? i + 1 : maxu(news->end_placement, i + 1)};
    }
}

void layout_free(layout *plan) {
    ARRAY_FREE(plan->placements);
    ARRAY_FREE(plan->homes);
    ARRAY_FREE(plan->members);
    ARRAY_FREE(plan->apart);
}
