#include "render/query/query.h"

#include "render/arrays/loans.h"
#include "render/query/launch.h"
#include "render/query/moments.h"
#include "render/renderer_state.h"
#include "render/world/copies.h"
#include "render/world/world.h"

static void answer_part(world *w, device *dev, const scene *s, const query_desc *desc,
                        uint32_t first, batch_part part, dbox bounds) {
    array_loans loans = {.dev = dev};
    query_args args = query_args_for(w, &s->settings);
    args.wave.pixels_a_world = part.worlds.count > 1 ? part.count / part.worlds.count : 0;
    for (question q = 0; q < QUESTION_COUNT; q++) {
        caller_array rest = array_from_row(desc->asked[q], first);
        args.asked[q] = loan_input(&loans, &rest, part.count);
    }
    for (answer a = 0; a < ANSWER_COUNT; a++) {
        caller_array rest = array_from_row(desc->answers[a], first);
        args.answers[a] = loan_output(&loans, &rest, part.count);
    }
    query_launch(w, dev, desc->kind, &args, part.count, bounds);
    loans_return(&loans);
}

bool renderer_query(renderer *r, const scene *s, const query_desc *desc, bool *cancelled,
                    failure *why) {
    world *w = &r->tracer.world;
    device *dev = r->tracer.dev;
    const caller_array of_worlds[] = {desc->worlds.poses, desc->worlds.colors};
    *cancelled = false;
    if (!arrays_check_reach(dev, desc->asked, QUESTION_COUNT, why) ||
        !arrays_check_reach(dev, desc->answers, ANSWER_COUNT, why) ||
        !arrays_check_reach(dev, of_worlds, COUNT_OF(of_worlds), why) ||
        !renderer_sync_for_arrays(r, s, &desc->worlds, desc->kind >= QUERY_CLOSEST_POINT, why))
        return false;
    renderer_lose_aim(r);
    world_sketch sketch = world_get_sketch(w, s);
    device_join_stream(dev, desc->stream);
    dvec3 origin =
        world_origin_for(w, dev, s, &desc->asked[ASKED_POINT], desc->count, &desc->worlds);
    bool ok = true;
    for (uint32_t first = 0; ok && !*cancelled && first < desc->count && !device_failed(dev);) {
        batch_part part = batch_part_from(&desc->worlds, desc->count, first, query_most_rows(dev),
                                          copies_that_fit(w));
        ok = world_arrange(w, dev, s, origin, &part.worlds, why) &&
             (desc->kind != QUERY_SIGNED_DISTANCE || moments_prepare(w, dev, why));
        if (ok)
            answer_part(w, dev, s, desc, first, part, sketch.bounds);
        first += part.count;
        *cancelled = first < desc->count && desc->progress && !desc->progress(desc->context, first);
    }
    if (desc->waits)
        device_wait(dev);
    return (device_leave_stream(dev, why) && ok) || renderer_finish(r, false, why);
}
