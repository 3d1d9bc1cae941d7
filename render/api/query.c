// Rays and points, from and into the caller's arrays.
#include "render/query/query.h"
#include "render/api/batch.h"

#define DISTANCE                                                                                   \
    { {"distance", .numbers = FLOATS}, .place = ANSWER_DISTANCE }
#define WHERE                                                                                      \
    {{"instance", .numbers = IDS}, .place = ANSWER_OBJECT},                                        \
        {{"triangle", .numbers = IDS}, .place = ANSWER_TRIANGLE},                                  \
        {{"barycentric", FLOATS, .width = 3}, .place = ANSWER_BARYCENTRIC}, {                      \
        {"point", FLOATS, .width = 3}, .place = ANSWER_POINT                                       \
    }

static const output_rule of_hits[] = {
    DISTANCE, WHERE, {{"normal", FLOATS, .width = 3}, .place = ANSWER_NORMAL}, {.place = 0}};
static const output_rule of_any_hit[] = {{{"occluded", .numbers = BYTES}, .place = ANSWER_IS_HIT},
                                         {.place = 0}};
static const output_rule of_points[] = {DISTANCE, WHERE, {.place = 0}};

static bool take_query(const raysmith_scene *scene, const raysmith_query_desc *given,
                       query_desc *desc, failure *why) {
    static_assert((int)RAYSMITH_QUERY_ANY_HIT == QUERY_ANY_HIT &&
                      (int)RAYSMITH_QUERY_SIGNED_DISTANCE == QUERY_SIGNED_DISTANCE,
                  "the public kinds are in the order of query_kind");
    if ((unsigned)given->kind > RAYSMITH_QUERY_SIGNED_DISTANCE)
        return FAIL(why, STATUS_USAGE, "there is no kind of query %d", (int)given->kind);
    desc->kind = (query_kind)given->kind;
    bool is_rays = desc->kind <= QUERY_ANY_HIT;
    const raysmith_array *arrays[QUESTION_COUNT] = {given->points, given->directions,
                                                    given->min_distance, given->max_distance};
    const array_rule rules[QUESTION_COUNT] = {{is_rays ? "origins" : "points", .width = 3},
                                              {"directions", .width = 3},
                                              {.name = "min_distance"},
                                              {.name = "max_distance"}};
    array_shape rows = {0};
    for (question q = 0; q < QUESTION_COUNT; q++) {
        if (!arrays[q] && q <= (is_rays ? ASKED_DIRECTION : ASKED_POINT))
            return FAIL(why, STATUS_USAGE, "%s is NULL", rules[q].name);
        if (arrays[q] && q > ASKED_POINT && !is_rays)
            return FAIL(why, STATUS_USAGE, "%s is only for rays", rules[q].name);
        if (!array_join_shape(arrays[q], rules[q], &rows, why))
            return false;
    }
    const char *what = is_rays ? "the rays" : "points";
    bool ok = batch_take_worlds(scene, &given->batch, what, &rows, &desc->worlds, why) &&
              shape_count_rows(what, rows, &desc->count, why);
    for (question q = 0; ok && q < QUESTION_COUNT; q++)
        ok = array_take_input(arrays[q], rules[q], rows, &desc->asked[q], why);
    const output_rule *outputs = !is_rays                      ? of_points
                                 : desc->kind == QUERY_ANY_HIT ? of_any_hit
                                                               : of_hits;
    return ok && batch_take_outputs(&given->batch, outputs, &rows, desc->answers, why);
}

raysmith_status raysmith_query(raysmith_renderer *renderer, const raysmith_scene *scene,
                               const raysmith_query_desc *desc, raysmith_error *error) {
    failure why;
    if (!GIVEN(renderer, &why) || !GIVEN(scene, &why) || !GIVEN(desc, &why))
        return conclude(false, &why, error);
    query_desc taken = {.stream = desc->batch.stream,
                        .waits = desc->batch.wait,
                        .progress = desc->batch.progress,
                        .context = desc->batch.context};
    bool cancelled = false;
    bool ok = take_query(scene, desc, &taken, &why) &&
              renderer_query(renderer, &scene->draft.scene, &taken, &cancelled, &why);
    free((void *)taken.worlds.objects);
    return conclude_or_cancel(ok, cancelled, &why, error);
}
