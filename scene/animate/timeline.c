#include "scene/animate/timeline.h"

#include "scene/revisions.h"

enum {
    EVEN_STEPS = 16,
    MOST_SAMPLED_KEYS = 64 // of one track
};

// Between its keys a turn still sweeps through space, so even times are taken too.
static void sample_keys(const keyframes *all, time_visitor *visit, void *context) {
    double first = INFINITY, last = -INFINITY;
    for (uint32_t track = 0; track < all->track_count; track++) {
        uint32_t start = all->starts[track], end = all->starts[track + 1];
        for (uint32_t i = start; i < end; i += (end - start) / MOST_SAMPLED_KEYS + 1)
            visit(context, all->keys[i].time);
        first = fmin(first, all->keys[start].time);
        last = fmax(last, all->keys[end - 1].time);
    }
    for (int step = 1; step <= EVEN_STEPS; step++)
        visit(context, first + (last - first) * step / EVEN_STEPS);
}

bool scene_sample_motion(const scene *s, uint32_t object, time_visitor *visit, void *context) {
    playback play = s->objects.items[object].play;
    const rig *r = scene_object_rig(s, &s->objects.items[object]);
    bool moves = r && play.speed != 0;
    for (int step = 0; moves && step <= EVEN_STEPS; step++)
        visit(context,
              play.start + r->clips.items[play.clip].seconds * step / EVEN_STEPS / play.speed);
    for (uint32_t up = object; up != NO_INDEX; up = s->objects.items[up].parent) {
        moves |= s->objects.items[up].keys != NULL;
        if (s->objects.items[up].keys)
            sample_keys(s->objects.items[up].keys, visit, context);
    }
    return moves;
}
