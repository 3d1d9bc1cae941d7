#include "render/world/sharing.h"

#include "scene/util/parallel.h"

// Each thread has its own.
typedef struct matcher {
    const layout *plan;
    geometry_store *store;
    const scene *s;
    membership *memberships;
    bool needs_whole_trees;
    index_list candidates; // placements, sorted so that those which could share come together
    index_list run;
    failure *why;
} matcher;

static void matcher_free(matcher *m) {
    ARRAY_FREE(m->candidates);
    ARRAY_FREE(m->run);
}

static const placement *candidate(const matcher *m, uint32_t index) {
    return &m->plan->placements.items[m->candidates.items[index]];
}

static const mesh_entry *entry_of(const matcher *m, const placement *placed) {
    return &m->store->meshes.items[placed->index];
}

static uint32_t apart_key(const layout *plan, const placement *placed) {
    uint32_t id = placed->object_id;
    return placed->moves || (id < plan->apart.count && plan->apart.items[id]) ? id : 0;
}

static int compare_sharing(const matcher *m, const placement *a, const placement *b) {
    uint32_t a_geometry = entry_of(m, a)->shared_geometry,
             b_geometry = entry_of(m, b)->shared_geometry;
    if (a_geometry != b_geometry)
        return a_geometry < b_geometry ? -1 : 1;
    uint32_t a_key = apart_key(m->plan, a), b_key = apart_key(m->plan, b);
    if (a_key != b_key)
        return a_key < b_key ? -1 : 1;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return compare_transforms(a, b);
}

static int compare_candidates(const void *a, const void *b, void *context) {
    const matcher *m = context;
    uint32_t a_index = *(const uint32_t *)a, b_index = *(const uint32_t *)b;
    int order = compare_sharing(m, &m->plan->placements.items[a_index],
                                &m->plan->placements.items[b_index]);
    return order ? order : (a_index > b_index) - (a_index < b_index);
}

// Sorts the candidates, and calls `visit` for each run that has one geometry and one transform.
static bool for_each_run(matcher *m, bool (*visit)(matcher *, uint32_t first, uint32_t end)) {
    if (m->candidates.count > 1)
        qsort_r(m->candidates.items, m->candidates.count, sizeof(uint32_t), compare_candidates, m);
    for (uint32_t first = 0, end = 0; first < m->candidates.count; first = end) {
        while (end < m->candidates.count &&
               compare_sharing(m, candidate(m, first), candidate(m, end)) == 0)
            end++;
        if (!visit(m, first, end))
            return false;
    }
    m->candidates.count = 0;
    return true;
}

static bool declare_shared(matcher *m, uint32_t first, uint32_t end) {
    m->run.count = 0;
    uint64_t primitives = 0;
    for (uint32_t i = first; i < end; i++) {
        uint32_t mesh_index = candidate(m, i)->index;
        primitives += m->s->meshes.items[mesh_index].triangle_count;
        if (primitives <= BVH_MOST_ITEMS && !ARRAY_PUSH(m->run, mesh_index))
            return FAIL_OUT_OF_MEMORY(m->why);
    }
    return m->run.count < 2 || geometry_add(m->store, m->s, m->run.items, m->run.count, m->why);
}

typedef struct debut_search {
    const placement *placements;
    atomic_uint *debuts; // the first placement of each mesh
} debut_search;

static void find_debuts(void *context, slice own) {
    const debut_search *search = context;
    for (uint32_t i = own.first; i < own.end; i++)
        if (search->placements[i].kind == PLACED_MESH)
            atomic_lower(&search->debuts[search->placements[i].index], i);
}

static bool is_free_to_join(const matcher *m, uint32_t mesh_index) {
    const mesh_entry *entry = &m->store->meshes.items[mesh_index];
    const mesh *source = &m->s->meshes.items[mesh_index];
    return entry->own_geometry == NO_INDEX && entry->shared_geometry == NO_INDEX &&
           source->triangle_count && !mesh_is_dynamic(m->store, source);
}

// A mesh has one chance to join others, where it is first placed; so none is in more than two BVHs.
static bool share_new_meshes(matcher *m) {
    uint32_t count = m->s->meshes.count;
    debut_search search = {m->plan->placements.items, malloc(count * sizeof(atomic_uint))};
    bool ok = search.debuts;
    for (uint32_t i = 0; ok && i < count; i++)
        atomic_init(&search.debuts[i], NO_INDEX);
    if (ok)
        parallel_slices(m->plan->placements.count, SLICE_ITEMS, find_debuts, &search);
    for (uint32_t i = 0; ok && i < count; i++)
        if (search.debuts[i] != NO_INDEX && is_free_to_join(m, i))
            ok = ARRAY_PUSH(m->candidates, search.debuts[i]);
    free(search.debuts);
    return ok ? for_each_run(m, declare_shared) : FAIL_OUT_OF_MEMORY(m->why);
}

// The run becomes one member, if it fills its geometry: wholly where that is needed, or else half.
static bool join_in_member(matcher *m, uint32_t first, uint32_t end) {
    const geometry *shared =
        &m->store->geometries.items[entry_of(m, candidate(m, first))->shared_geometry];
    if (!ARRAY_RESERVE(m->run, shared->part_count))
        return false;
    uint32_t *holders = m->run.items, count = 0, present = 0; // the placement that fills each part
    for (uint32_t i = first; i < end; i++)
        holders[entry_of(m, candidate(m, i))->shared_part] = NO_INDEX;
    for (uint32_t i = first; i < end; i++) {
        uint32_t *holder = &holders[entry_of(m, candidate(m, i))->shared_part];
        if (*holder == NO_INDEX) {
            *holder = i;
            count++;
            present += m->s->meshes.items[candidate(m, i)->index].triangle_count;
        }
    }
    if ((m->needs_whole_trees ? 1 : 2) * present < shared->primitive_count)
        return true;
    for (uint32_t i = first; i < end; i++)
        if (holders[entry_of(m, candidate(m, i))->shared_part] == i)
            m->memberships[m->candidates.items[i]] =
                (membership){m->candidates.items[first], count};
    return true;
}

static bool seeks_company(const void *context, uint32_t index) {
    const matcher *m = context;
    const placement *placed = &m->plan->placements.items[index];
    return m->memberships[index].leader != NO_INDEX && !m->memberships[index].company &&
           placed->kind == PLACED_MESH && entry_of(m, placed)->shared_geometry != NO_INDEX;
}

// If memory runs out here, the rest are left for the search across objects.
static void match_within_objects(void *context, slice own) {
    matcher m = *(const matcher *)context;
    const placement *placements = m.plan->placements.items;
    bool ok = true;
    for (uint32_t i = own.first; ok && i < own.end; i++) {
        ok = !seeks_company(&m, i) || ARRAY_PUSH(m.candidates, i);
        if (ok && (i + 1 == own.end || placements[i + 1].object != placements[i].object))
            ok = for_each_run(&m, join_in_member);
    }
    matcher_free(&m);
}

// Most trees are filled by one object, which all cores can find out. That leaves few placements to
// be sorted against those of other objects.
static bool match_placements(matcher *m) {
    uint32_t count = m->plan->placements.count;
    matcher within = {m->plan, m->store, m->s, m->memberships, .needs_whole_trees = true};
    parallel_slices(count, SLICE_ITEMS, match_within_objects, &within);
    return (parallel_select(count, seeks_company, m, &m->candidates) &&
            for_each_run(m, join_in_member)) ||
           FAIL_OUT_OF_MEMORY(m->why);
}

bool sharing_find(const layout *plan, geometry_store *store, const scene *s,
                  membership *memberships, failure *why) {
    if (s->meshes.count < 2)
        return true;
    matcher m = {plan, store, s, memberships, plan->keeps_trees_whole, .why = why};
    bool ok = share_new_meshes(&m) && match_placements(&m);
    matcher_free(&m);
    return ok;
}
