#include "render/world/refit.h"

#include "render/arrays/loans.h"
#include "render/arrays/staged_mesh.h"
#include "render/world/tree_links.h"

// A tree is built again once rays visit about this many times the nodes that they did.
#define MOST_WEAR 1.4f

// Returns the tree's looseness: the area of its nodes' boxes over that of its leaves', which stays
// the same while a mesh only grows, turns or bends gently.
static float refit(geometry_store *store, device *dev, const scene *s, geometry *moved) {
    geometry_batch *batch = batch_of(store, moved);
    const geometry_part *part = &store->parts.items[moved->first_part];
    mesh source = mesh_for_device(&s->meshes.items[part->mesh], dev);
    size_t vertex_bytes = source.vertex_count * sizeof(vec3);
    if (source.normals)
        device_upload(dev, (device_buffer){part->attributes.normals, vertex_bytes}, source.normals,
                      vertex_bytes);
    device_resize(dev, &batch->fitted, slot_count(batch->slots) * sizeof(fitted_box));
    device_free(dev, &batch->moments);
    moved->bounds = mesh_reach(&source);

    array_loans loans = {.dev = dev};
    caller_array positions = host_array(source.positions, dense_layout(NUMBER_FLOAT32, 3));
    positions.on_gpu = source.on_gpu != NULL;
    refit_leaves_args args = {tree_link(dev, batch->slots, &batch->links),
                              batch->slots.address,
                              slot_count(batch->slots),
                              source.vertex_count,
                              {loan_input(&loans, &positions, source.vertex_count).data,
                               part->attributes.indices, .point_radius = source.point_radius},
                              .fitted = batch->fitted.address};
    launch_refit_leaves(dev, work_exactly(slot_count(batch->slots)), &args);
    loans_return(&loans);
    fitted_box root;
    device_download(dev, &root, batch->fitted, sizeof root);
    return root.leaf_area > 0.0f ? root.node_area / root.leaf_area : 0.0f;
}

void refit_start(geometry_store *store, device *dev, const scene *s, geometry *built) {
    batch_of(store, built)->fresh_looseness = refit(store, dev, s, built);
}

void refit_list(device *dev, device_buffer slots, device_buffer *links,
                device_buffer member_boxes) {
    device_buffer fitted = device_alloc(dev, slot_count(slots) * sizeof(fitted_box));
    refit_leaves_args args = {tree_link(dev, slots, links), slots.address, slot_count(slots),
                              .member_boxes = member_boxes.address, .fitted = fitted.address};
    launch_refit_leaves(dev, work_exactly(slot_count(slots)), &args);
    device_free(dev, &fitted);
}

bool refit_moved(geometry_store *store, device *dev, const scene *s) {
    bool any_moved = false;
    for (uint32_t i = 0; i < store->meshes.count; i++) {
        mesh_entry *entry = &store->meshes.items[i];
        const mesh *source = &s->meshes.items[i];
        if (entry->placed_at != source->placed_at || entry->moved_at == source->moved_at)
            continue;
        any_moved = true;
        entry->moved_at = source->moved_at;
        mesh_entry_unmeasure(entry, dev);
        if (entry->own_geometry == NO_INDEX)
            continue;
        geometry *moved = &store->geometries.items[entry->own_geometry];
        if (refit(store, dev, s, moved) > MOST_WEAR * batch_of(store, moved)->fresh_looseness)
            entry->placed_at = ~source->placed_at;
    }
    return any_moved;
}
