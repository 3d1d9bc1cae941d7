#include "scene/util/name_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void name_search_offer(name_search *search, const char *name) {
    if (name && search->found == UINT32_MAX && strcmp(name, search->wanted) == 0)
        search->found = search->count;
    size_t used = strlen(search->known);
    snprintf(search->known + used, sizeof search->known - used, name ? "%s%u \"%s\"" : "%s%u",
             used ? ", " : "", search->count++, name);
}

bool name_search_end(const name_search *search, uint32_t *index, failure *why) {
    const char *wanted = search->wanted;
    bool is_number = *wanted && !wanted[strspn(wanted, "0123456789")];
    unsigned long number = search->found != UINT32_MAX ? search->found
                           : is_number                 ? strtoul(wanted, NULL, 10)
                                                       : search->count;
    if (number >= search->count)
        return FAIL(why, STATUS_USAGE, "has no %s \"%.100s\"; it has %s%s", search->kind, wanted,
                    search->count ? search->known : "none",
                    strlen(search->known) + 1 == sizeof search->known ? "..." : "");
    *index = (uint32_t)number;
    return true;
}
