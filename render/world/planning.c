#include "render/world/planning.h"

#include "render/world/members.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"

static void add_motion(layout_motion *all, layout_motion more) {
    all->objects = object_range_union(all->objects, more.objects);
    all->has_lights |= more.has_lights;
    all->has_bent_meshes |= more.has_bent_meshes;
    all->has_vanished |= more.has_vanished;
}

// One thread's place in the lists, and what it has seen move.
typedef struct collector {
    layout *plan;
    membership *memberships;
    size_t next;
    layout_motion motion;
} collector;

static bool collect(void *context, const placement *placed) {
    collector *c = context;
    uint32_t index = (uint32_t)c->next++;
    placement *kept = &c->plan->placements.items[index];
    *kept = *placed;
    if (placed->moves || placed->bends) {
        bool is_light = placed->kind == PLACED_LIGHT;
        bool has_vanished = placed->moves && !is_light && !can_be_hit(placed);
        add_motion(&c->motion, (layout_motion){{placed->object, placed->object + 1},
                                               is_light,
                                               placed->bends,
                                               has_vanished});
        if (has_vanished && c->plan->keeps_specks)
            kept->transform = speck_at(kept->transform.origin);
    }
    c->memberships[index] = (membership){can_be_hit(kept) ? index : NO_INDEX, 0};
    return true;
}

typedef struct collection {
    const scene *s;
    size_t counts[MOST_SLICES];
    collector collectors[MOST_SLICES];
} collection;

static void count_slice(void *context, slice own) {
    collection *all = context;
    all->counts[own.number] = scene_count_placements(all->s, own.first, own.end);
}

static void collect_slice(void *context, slice own) {
    collection *all = context;
    collector c = all->collectors[own.number]; // off the cache lines of other threads
    scene_visit(all->s, own.first, own.end, collect, &c);
    all->collectors[own.number] = c;
}

// Gives a membership for each placement, to be freed; or NULL when out of memory.
static membership *collect_placements(layout *plan, const scene *s) {
    collection all = {.s = s};
    uint32_t slices = parallel_slices(s->objects.count, SLICE_ITEMS, count_slice, &all);
    size_t total = 0;
    for (uint32_t i = 0; i < slices; i++)
        total += all.counts[i];
    membership *memberships = ARRAY_RENEW(plan->placements, total)
                                  ? allocate_buffer((total + 1) * sizeof(membership))
                                  : NULL;
    if (!memberships)
        return NULL;
    for (size_t i = 0, next = 0; i < slices; next += all.counts[i++])
        all.collectors[i] = (collector){plan, memberships, next, plan->motion};
    parallel_slices(s->objects.count, SLICE_ITEMS, collect_slice, &all);
    for (uint32_t i = 0; i < slices; i++)
        add_motion(&plan->motion, all.collectors[i].motion);
    return memberships;
}

bool plan_layout(layout *plan, geometry_store *store, const scene *s, failure *why) {
    plan->homes.count = plan->members.count = plan->surface_count = 0;
    plan->motion = (layout_motion){.objects.first = NO_INDEX};
    membership *memberships = collect_placements(plan, s);
    bool ok = (memberships || FAIL_OUT_OF_MEMORY(why)) && geometry_follow_scene(store, s, why) &&
              sharing_find(plan, store, s, memberships, why) &&
              members_number(plan, store, s, memberships, why);
    free(memberships);
    return ok;
}
