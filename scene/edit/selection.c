#include "scene/edit/selection.h"

// In an ascending list, the place of the first item that is not below `value`.
static uint32_t index_list_search(const index_list *list, uint32_t value) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool is_selected(const draft *d, uint32_t object) {
    uint32_t place = index_list_search(&d->selection, object);
    return place < d->selection.count && d->selection.items[place] == object;
}

bool select_also(draft *d, uint32_t first, uint32_t end, failure *why) {
    for (uint32_t i = first; i < end; i = scene_subtree_end(&d->scene, i))
        if (!ARRAY_PUSH(d->selection, i))
            return FAIL_OUT_OF_MEMORY(why);
    return true;
}

bool select_range(draft *d, uint32_t first, uint32_t end, failure *why) {
    d->selection.count = 0;
    return select_also(d, first, end, why);
}

bool select_toggle(draft *d, uint32_t object, failure *why) {
    index_list *list = &d->selection;
    if (!ARRAY_RESERVE(*list, list->count + 1))
        return FAIL_OUT_OF_MEMORY(why);
    uint32_t added = !is_selected(d, object);
    uint32_t first = index_list_search(list, object);
    uint32_t end = index_list_search(list, scene_subtree_end(&d->scene, object));
    if (first && scene_subtree_end(&d->scene, list->items[first - 1]) > object)
        first--;
    memmove(list->items + first + added, list->items + end, (list->count - end) * sizeof(uint32_t));
    list->count = list->count - (end - first) + added;
    if (added)
        list->items[first] = object;
    return true;
}
