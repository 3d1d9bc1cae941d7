#include "render/world/layout.h"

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

typedef struct layout_update {
    layout *plan;
    layout_news *news;
} layout_update;

static bool follow_placement(void *context, const placement *placed) {
    layout *plan = ((layout_update *)context)->plan;
    layout_news *news = ((layout_update *)context)->news;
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
    return scene_visit(s, changed.first, changed.end, follow_placement,
                       &(layout_update){plan, news});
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
