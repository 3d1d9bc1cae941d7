#include "scene/variants.h"

#include "scene/util/name_search.h"

void variant_set_free(variant_set *set) {
    for (uint32_t i = 0; i < set->names.count; i++)
        free(set->names.items[i]);
    free(set->names.items);
    free(set->swaps.items);
    *set = (variant_set){0};
}

bool variant_find(const variant_set *set, const char *name, uint32_t *index, failure *why) {
    name_search search = {name, "variant", .found = UINT32_MAX};
    for (uint32_t i = 0; i < set->names.count; i++)
        name_search_offer(&search, set->names.items[i]);
    return name_search_end(&search, index, why);
}
