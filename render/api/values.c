#include "render/api/values.h"

bool check_fields(const field *rows, uint32_t variant, const void *record, failure *why) {
    for (const field *row = rows; row->key; row++) {
        bool is_real =
            field_holds_floats(row) || field_width(row) == 3 || row->type == FIELD_DOUBLE;
        if (!is_real || !field_applies(row, variant))
            continue;
        field_value value = field_get(row, record);
        // A limit such as 0.01 is not a float, and a value on it would round to just outside.
        double min = fmin(row->min, (float)row->min), max = fmax(row->max, (float)row->max);
        for (size_t i = 0; i < field_width(row); i++) {
            if (!(value.numbers[i] >= min && value.numbers[i] <= max))
                return FAIL(why, STATUS_USAGE, "%s must be from %g to %g, not %g", row->key,
                            row->min, row->max, value.numbers[i]);
        }
    }
    return true;
}

bool index_of_id(const char *what, uint32_t id, uint32_t count, uint32_t *index, failure *why) {
    *index = id - 1;
    return *index < count || FAIL(why, STATUS_USAGE, "the scene has no %s with id %u", what, id);
}
