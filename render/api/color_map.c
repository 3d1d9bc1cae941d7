// Colours for a caller's numbers.
#include "scene/color_map.h"
#include "render/api/handles.h"
#include "scene/util/text.h"

static bool check_choices(const char *map, const double *range, uint32_t *index, failure *why) {
    int found = map ? word_index(color_map_names, map) : 0;
    *index = (uint32_t)found;
    if (found < 0)
        return fail_unknown_word(why, STATUS_USAGE, "colour map", map, color_map_names);
    return (isfinite(range[0]) && isfinite(range[1])) ||
           FAIL(why, STATUS_USAGE, "range must be finite, not %g to %g", range[0], range[1]);
}

static bool give_colors(raysmith_scene *scene, uint32_t map, const double *range,
                        const double *values, uint32_t count, const caller_array *wanted,
                        void *stream, failure *why) {
    caller_array colors =
        host_array(calloc((size_t)count + 1, sizeof(vec4)), dense_layout(NUMBER_FLOAT32, 3));
    if (!colors.data)
        return FAIL_OUT_OF_MEMORY(why);
    color_map_apply(map, range, values, count, colors.data);
    for (uint32_t i = 0; i < count; i++) // leaves out alpha
        memmove((vec3 *)colors.data + i, (vec4 *)colors.data + i, sizeof(vec3));
    bool ok = depot_copy(&scene->depot, wanted, &colors, count, stream, why);
    free(colors.data);
    return ok;
}

raysmith_status raysmith_color_map(raysmith_scene *scene, const raysmith_array *values,
                                   const char *map, const double range[2],
                                   const raysmith_array *colors, void *stream,
                                   raysmith_error *error) {
    static const array_rule value_rule = {"values", .numbers = ANY_NUMBERS};
    static const array_rule color_rule = {"colors", FLOATS, .width = 3};
    static const double automatic[2] = {0, 0};
    failure why;
    uint32_t chosen, count;
    array_shape rows;
    caller_array given, wanted;
    double *numbers = NULL;
    range = range ? range : automatic;
    bool ok = GIVEN(scene, &why) && GIVEN(colors, &why) &&
              check_choices(map, range, &chosen, &why) &&
              array_find_shape(values, value_rule, &rows, &why) &&
              shape_count_rows(value_rule.name, rows, &count, &why) &&
              array_take_input(values, value_rule, rows, &given, &why) &&
              array_take_exactly(colors, color_rule, rows, &wanted, &why) &&
              fetch_doubles(scene, &given, count, stream, &numbers, &why) &&
              give_colors(scene, chosen, range, numbers, count, &wanted, stream, &why);
    free(numbers);
    return conclude(ok, &why, error);
}
