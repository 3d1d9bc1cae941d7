#include "render/api/values.h"

bool index_of_id(const char *what, uint32_t id, uint32_t count, uint32_t *index, failure *why) {
    *index = id - 1;
    return *index < count || FAIL(why, STATUS_USAGE, "the scene has no %s with id %u", what, id);
}
