#include "render/query/moments.h"

#include "render/world/tree_links.h"

// `weigh` fills in the leaves.
static device_buffer sum_tree(device *dev, device_buffer slots, device_buffer *links,
                              moment_args args, kernel_id weigh, uint32_t weighed) {
    bool had_links = links->bytes;
    device_buffer moments = device_alloc(dev, slot_count(slots) * sizeof(tree_moment));
    device_buffer weights = device_alloc(dev, slot_count(slots) * sizeof(float));
    args.tree = tree_link(dev, slots, links);
    args.moments = moments.address;
    args.weights = weights.address;
    device_fill(dev, moments, 0);
    device_fill(dev, weights, 0);
    device_launch(dev, weigh, work_exactly(weighed), &args);
    launch_sum_moments(dev, work_exactly(slot_count(slots)), &args);
    device_free(dev, &weights);
    if (!had_links)
        device_free(dev, links);
    return moments;
}

static device_address moments_of(world *w, device *dev, uint32_t index) {
    const member *listed = &w->plan.members.items[index];
    if (listed->geometry == NO_INDEX || w->geometries.geometries.items[listed->geometry].is_points)
        return (device_address){0};
    geometry_batch *batch =
        batch_of(&w->geometries, &w->geometries.geometries.items[listed->geometry]);
    uint32_t role_index = role_of_member(&w->troupes, index);
    role *played = role_index == NO_INDEX ? NULL : &w->troupes.roles.items[role_index];
    device_buffer *moments = played ? &played->moments : &batch->moments;
    device_buffer slots = played ? role_slots(&w->troupes, &w->geometries, played) : batch->slots;
    if (!moments->bytes)
        *moments = sum_tree(dev, slots, &batch->links,
                            (moment_args){.triangle_leaves = batch->triangle_leaves.address},
                            KERNEL_weigh_triangles,
                            (uint32_t)(batch->triangle_leaves.bytes / sizeof(uint32_t)));
    return moments->address;
}

bool moments_prepare(world *w, device *dev, failure *why) {
    uint32_t count = w->plan.members.count;
    if (w->list_moments.bytes || !count)
        return true;
    member_moments *members = malloc(count * sizeof *members);
    if (!members)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < count; i++)
        members[i].of_slots = moments_of(w, dev, i);
    device_store(dev, &w->member_moments, members, count * sizeof *members);
    free(members);
    moment_args args = {.d_world = world_handle(w, offsetof(world_handles, world)),
                        .member_boxes = w->member_boxes.address,
                        .members = w->member_moments.address};
    w->list_moments = sum_tree(dev, w->list_slots, &w->list_links, args, KERNEL_weigh_members,
                               slot_count(w->list_slots));
    return true;
}
