#include "render/api/batch.h"

#include "scene/util/text.h"

static bool take_objects(const raysmith_scene *scene, const raysmith_worlds *given,
                         world_arrays *worlds, failure *why) {
    uint32_t *objects = calloc((size_t)given->object_count + 1, sizeof *objects);
    worlds->objects = objects;
    worlds->object_count = given->object_count;
    if (!objects)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < given->object_count; i++)
        if (!GIVEN(given->objects, why) || !find_object(scene, given->objects[i], &objects[i], why))
            return FAIL_IN(why, "objects");
    return true;
}

bool batch_take_worlds(const raysmith_scene *scene, const raysmith_batch *batch, const char *what,
                       array_shape *rows, world_arrays *worlds, failure *why) {
    const raysmith_worlds *given = batch->worlds;
    *worlds = (world_arrays){0};
    if (!given)
        return true;
    if (rows->rank && rows->lengths[0] != 1 && rows->lengths[0] != given->count)
        return FAIL(why, STATUS_USAGE,
                    "the first axis of %s counts the worlds, so it must be %u or 1, not %lld", what,
                    given->count, (long long)rows->lengths[0]);
    rows->rank = maxu(rows->rank, 1);
    rows->lengths[0] = worlds->count = given->count;
    array_shape each = {2, {given->count, given->object_count}};
    return take_objects(scene, given, worlds, why) &&
           array_take_input(given->poses, pose_rule(given->poses, "poses"), each, &worlds->poses,
                            why) &&
           array_take_input(given->colors, (array_rule){"colors", FLOATS, .width = 3}, each,
                            &worlds->colors, why);
}

bool batch_take_outputs(const raysmith_batch *batch, const output_rule *rules,
                        const array_shape *rows, caller_array *taken, failure *why) {
    const char *names[MOST_OUTPUT_RULES + 1] = {0};
    for (size_t i = 0; rules[i].rule.name; i++)
        names[i] = rules[i].rule.name;
    for (const raysmith_output *output = batch->outputs; output && output->name; output++) {
        int found = word_index(names, output->name);
        if (found < 0)
            return fail_unknown_word(why, STATUS_USAGE, "output", output->name, names);
        const output_rule *rule = &rules[found];
        if (!array_take_exactly(output->array, rule->rule, rows[rule->kind_of_rows],
                                &taken[rule->place], why))
            return FAIL_IN(why, "outputs");
    }
    return true;
}
