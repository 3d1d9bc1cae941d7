#include "render/world/tree_links.h"

tree_links tree_link(device *dev, device_buffer slots, device_buffer *links) {
    size_t half = slot_count(slots) * sizeof(uint32_t);
    bool is_new = !links->bytes;
    device_resize(dev, links, 2 * half);
    device_buffer parents = buffer_slice(*links, 0, half),
                  arrivals = buffer_slice(*links, half, half);
    tree_links tree = {slots.address, parents.address, arrivals.address};
    if (is_new) {
        device_fill(dev, parents, 0xff);
        device_fill(dev, arrivals, 0);
        launch_link_slots(dev, work_exactly(slot_count(slots)), &tree);
    }
    return tree;
}
