#include "render/api/arrays.h"

#include <stdio.h>

enum {
    MOST_AXES = MOST_ROW_AXES + 2,
    PINNED_HOST_MEMORY = 3, // these two as DLPack numbers them
    MANAGED_MEMORY = 13
};

typedef struct shape_text {
    char text[MOST_AXES * 22 + 8];
} shape_text;

// As Python prints it.
static shape_text format_shape(const int64_t *lengths, uint32_t rank) {
    shape_text made = {"("};
    char *end = made.text + 1;
    for (uint32_t i = 0; i < rank; i++)
        end += snprintf(end, 23, i ? ", %lld" : "%lld", (long long)lengths[i]);
    snprintf(end, 3, rank == 1 ? ",)" : ")");
    return made;
}

static uint32_t row_rank(array_rule rule) {
    return (uint32_t)(rule.width > 0) + (rule.height > 0);
}

static shape_text format_expected(array_rule rule, array_shape rows) {
    int64_t lengths[MOST_AXES];
    memcpy(lengths, rows.lengths, sizeof rows.lengths);
    lengths[rows.rank] = rule.height ? rule.height : rule.width;
    lengths[rows.rank + 1] = rule.width;
    return format_shape(lengths, rows.rank + row_rank(rule));
}

static shape_text format_given(const raysmith_array *given) {
    return format_shape(given->shape, (uint32_t)given->rank);
}

static bool is_of_class(const raysmith_array *given, number_class wanted) {
    bool is_float = given->type == RAYSMITH_FLOAT && (given->bits == 32 || given->bits == 64);
    bool is_integer = given->type <= RAYSMITH_UINT && given->bits >= 8 && given->bits <= 64 &&
                      !(given->bits & (given->bits - 1));
    bool is_byte =
        (given->type == RAYSMITH_UINT || given->type == RAYSMITH_BOOL) && given->bits == 8;
    const bool fits[] = {[ANY_NUMBERS] = is_float || is_integer,
                         [INTEGERS] = is_integer,
                         [FLOATS] = is_float,
                         [IDS] = is_integer && given->bits >= 32,
                         [BYTES] = is_byte};
    return fits[wanted] && given->lanes <= 1;
}

static bool check_type(const raysmith_array *given, array_rule rule, failure *why) {
    static const char *const classes[] = {"float32, float64 or integers", "integers",
                                          "float32 or float64", "int32 or int64", "uint8 or bool"};
    static const char *const kinds[] = {"int",    "uint",    "float", "handle",
                                        "bfloat", "complex", "bool"};
    return is_of_class(given, rule.numbers) ||
           FAIL(why, STATUS_USAGE, "%s must hold %s, not %s%.0d", rule.name, classes[rule.numbers],
                kinds[given->type <= RAYSMITH_BOOL ? given->type : RAYSMITH_FLOAT],
                given->type == RAYSMITH_BOOL ? 0 : given->bits);
}

static number_type type_of(const raysmith_array *given) {
    if (given->type == RAYSMITH_FLOAT)
        return given->bits == 32 ? NUMBER_FLOAT32 : NUMBER_FLOAT64;
    int smallest = given->type == RAYSMITH_INT ? NUMBER_INT8 : NUMBER_UINT8;
    return (number_type)(smallest + __builtin_ctz(given->bits / 8u));
}

bool shape_count_rows(const char *name, array_shape rows, uint32_t *count, failure *why) {
    double product = 1.0;
    for (uint32_t i = 0; i < rows.rank; i++)
        product *= rows.lengths[i] >= 0 ? (double)rows.lengths[i] : INFINITY;
    *count = product <= INT32_MAX ? (uint32_t)product : 0;
    return product <= INT32_MAX ||
           FAIL(why, STATUS_USAGE, "%s: %s is more than the %d that one call takes", name,
                format_shape(rows.lengths, rows.rank).text, INT32_MAX);
}

bool array_find_shape(const raysmith_array *given, array_rule rule, array_shape *rows,
                      failure *why) {
    if (!given || (given->rank && !given->shape))
        return FAIL(why, STATUS_USAGE, given ? "%s has no shape" : "%s is NULL", rule.name);
    uint32_t rank = (uint32_t)given->rank, inner = row_rank(rule), count;
    if (rank > MOST_ROW_AXES + inner)
        return FAIL(why, STATUS_USAGE, "%s must have at most %u axes, not %d", rule.name,
                    MOST_ROW_AXES + inner, given->rank);
    if (rank < inner || (rule.width && given->shape[rank - 1] != rule.width) ||
        (rule.height && given->shape[rank - 2] != rule.height))
        return FAIL(why, STATUS_USAGE, "%s must have the shape (..., %.0u%s%u)%s, not %s",
                    rule.name, rule.height, rule.height ? ", " : "", rule.width,
                    rule.alternatives ? rule.alternatives : "", format_given(given).text);
    *rows = (array_shape){.rank = rank - inner};
    for (uint32_t i = 0; i < rows->rank; i++)
        rows->lengths[i] = given->shape[i];
    return check_type(given, rule, why) && shape_count_rows(rule.name, *rows, &count, why);
}

int64_t array_last_length(const raysmith_array *given) {
    return given && given->rank > 0 && given->shape ? given->shape[given->rank - 1] : 0;
}

// Counts from the last axis, and gives 1 beyond the first.
static int64_t length_from_end(const array_shape *shape, uint32_t back) {
    return back < shape->rank ? shape->lengths[shape->rank - 1 - back] : 1;
}

static bool fail_to_match(const raysmith_array *given, array_rule rule, array_shape rows,
                          failure *why) {
    return FAIL(why, STATUS_USAGE, "%s must have the shape %s, not %s", rule.name,
                format_expected(rule, rows).text, format_given(given).text);
}

bool array_join_shape(const raysmith_array *given, array_rule rule, array_shape *common,
                      failure *why) {
    array_shape own = {0};
    if (given && !array_find_shape(given, rule, &own, why))
        return false;
    array_shape joined = {.rank = maxu(own.rank, common->rank)};
    for (uint32_t back = 0; back < joined.rank; back++) {
        int64_t ours = length_from_end(&own, back), theirs = length_from_end(common, back);
        if (given && ours != theirs && ours != 1 && theirs != 1)
            return fail_to_match(given, rule, *common, why);
        joined.lengths[joined.rank - 1 - back] = ours == 1 ? theirs : ours;
    }
    *common = joined;
    return true;
}

static void add_axis(array_layout *layout, int64_t length, int64_t step) {
    uint32_t last = layout->axes - 1;
    if (layout->axes && step == layout->steps[last] * layout->lengths[last]) {
        layout->lengths[last] *= (uint32_t)length;
    } else {
        layout->lengths[layout->axes] = (uint32_t)length;
        layout->steps[layout->axes++] = step;
    }
}

static array_layout layout_of(const raysmith_array *given, array_rule rule, const array_shape *own,
                              const array_shape *rows) {
    int64_t size = given->bits / 8, steps[MOST_AXES] = {0}, dense_step = size;
    uint32_t inner = row_rank(rule);
    for (int back = 0, axis = given->rank - 1; axis >= 0; dense_step *= given->shape[axis--])
        steps[back++] = given->strides ? given->strides[axis] * size : dense_step;
    array_layout layout = {type_of(given), maxu(rule.height, 1), maxu(rule.width, 1),
                           .down = steps[1], .across = steps[0]};
    for (uint32_t back = 0; back < rows->rank; back++)
        if (length_from_end(rows, back) != 1)
            add_axis(&layout, length_from_end(rows, back),
                     length_from_end(own, back) == 1 ? 0 : steps[inner + back]);
    if (!layout.axes)
        add_axis(&layout, 1, (int64_t)layout_row_bytes(&layout));
    return layout;
}

static bool take(const raysmith_array *given, array_rule rule, array_shape rows, bool broadcasts,
                 caller_array *taken, failure *why) {
    array_shape own;
    uint32_t count;
    *taken = (caller_array){.name = rule.name};
    if (!given)
        return true;
    if (!array_find_shape(given, rule, &own, why) ||
        !shape_count_rows(rule.name, rows, &count, why))
        return false;
    bool fits = broadcasts ? own.rank <= rows.rank : own.rank == rows.rank;
    for (uint32_t back = 0; back < own.rank; back++)
        fits &= length_from_end(&own, back) == length_from_end(&rows, back) ||
                (broadcasts && length_from_end(&own, back) == 1);
    if (!fits)
        return fail_to_match(given, rule, rows, why);
    taken->on_gpu = given->memory == RAYSMITH_MEMORY_CUDA || given->memory == MANAGED_MEMORY;
    if (!taken->on_gpu && (uint32_t)given->memory > RAYSMITH_MEMORY_HOST &&
        given->memory != PINNED_HOST_MEMORY)
        return FAIL(why, STATUS_USAGE, "%s is on neither the host nor a CUDA device", rule.name);
    if (count && !given->data)
        return FAIL(why, STATUS_USAGE, "%s has no data", rule.name);
    taken->gpu_index = given->gpu_index;
    taken->layout = layout_of(given, rule, &own, &rows);
    taken->data = count ? (char *)given->data + given->byte_offset : NULL;
    // A GPU that loads from such an address loses its context.
    return (uintptr_t)taken->data % (given->bits / 8u) == 0 ||
           FAIL(why, STATUS_USAGE, "%s is not aligned to the size of its numbers", rule.name);
}

bool array_take_input(const raysmith_array *given, array_rule rule, array_shape rows,
                      caller_array *taken, failure *why) {
    return take(given, rule, rows, true, taken, why);
}

bool array_take_exactly(const raysmith_array *given, array_rule rule, array_shape rows,
                        caller_array *taken, failure *why) {
    return take(given, rule, rows, false, taken, why);
}

bool array_take_list(const raysmith_array *given, array_rule rule, caller_array *taken,
                     uint32_t *count, failure *why) {
    array_shape rows;
    if (!array_find_shape(given, rule, &rows, why))
        return false;
    if (rows.rank != 1)
        return FAIL(why, STATUS_USAGE, "%s must have %u axes, not the shape %s", rule.name,
                    1 + row_rank(rule), format_given(given).text);
    *count = (uint32_t)rows.lengths[0];
    return array_take_input(given, rule, rows, taken, why);
}

array_rule pose_rule(const raysmith_array *given, const char *name) {
    if (array_last_length(given) == QUATERNION_POSE_WIDTH)
        return (array_rule){name, .width = QUATERNION_POSE_WIDTH};
    bool is_short =
        array_last_length(given) && given->rank > 1 && given->shape[given->rank - 2] == 3;
    return (array_rule){name, .width = 4, .height = is_short ? 3 : 4,
                        .alternatives = " or (..., 7)"};
}
