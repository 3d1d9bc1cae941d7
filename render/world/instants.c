#include "render/world/instants.h"

enum {
    // Over all instants. A larger scene gets fewer of them.
    MOST_PLACEMENTS = 1 << 21,
    MOST_BENT_PRIMITIVES = 1 << 23,
    FEWEST_BLURRED_INSTANTS = 4
};

instant_plan instants_plan(const layout *plan, uint64_t bent_primitives,
                           const render_settings *settings, bool cameras_move, bool wants_flow) {
    bool has_worlds = plan->motion.objects.end > 0;
    double blurred = settings->shutter > 0 ? MOST_BLURRED_INSTANTS : 0;
    if (blurred > 0 && has_worlds)
        blurred = fmax(fmin(blurred, fmin((double)MOST_PLACEMENTS / plan->placements.count,
                                          MOST_BENT_PRIMITIVES / (double)(bent_primitives + 1))),
                       FEWEST_BLURRED_INSTANTS);
    uint32_t last = (uint32_t)blurred + wants_flow;
    if (!last || (!has_worlds && !cameras_move))
        return (instant_plan){0};
    return (instant_plan){{last, (uint32_t)blurred, has_worlds}, settings->shutter, settings->fps};
}

bool instants_equal(const instant_plan *a, const instant_plan *b) {
    return a->counts.last == b->counts.last && a->counts.blurred == b->counts.blurred &&
           a->shutter == b->shutter && a->fps == b->fps;
}

double instant_frames(const instant_plan *instants, uint32_t instant) {
    uint32_t sharp = instants->counts.last + 1 - instants->counts.blurred;
    return instant < sharp ? instant
                           : instants->shutter * (instant - sharp + 0.5) / instants->counts.blurred;
}

double instant_seconds(const instant_plan *instants, uint32_t instant) {
    return instant ? instant_frames(instants, instant) / instants->fps : 0;
}

static bool note_pose(void *context, const placement *placed) {
    pose_matrix **next = context;
    affine t = placed->transform;
    if (!placed->moves)
        return true;
    if (affine_is_too_thin(t))
        t = speck_at(t.origin);
    *(*next)++ = (pose_matrix){AFFINE_ROWS(t)};
    return true;
}

bool instants_find_poses(const instant_plan *instants, const layout *plan, const scene *s,
                         world_arrays *worlds, failure *why) {
    uint32_t *columns = malloc(plan->placements.count * sizeof *columns), movers = 0;
    *worlds = (world_arrays){instants->counts.last + 1, .placement_columns = columns};
    for (uint32_t i = 0; columns && i < plan->placements.count; i++)
        columns[i] = plan->placements.items[i].moves ? movers++ : NO_INDEX;
    pose_matrix *poses = calloc((size_t)worlds->count * movers + 1, sizeof *poses);
    worlds->object_count = movers;
    worlds->poses = host_array(poses, dense_matrices(NUMBER_FLOAT64, 3, 4));
    worlds->poses.name = "the scene's motion";
    if (!columns || !poses)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < worlds->count; i++) {
        scene then = scene_at(s, s->settings.at + instant_seconds(instants, i));
        scene_visit(&then, plan->motion.objects.first, plan->motion.objects.end, note_pose, &poses);
    }
    return true;
}

void instants_free_poses(world_arrays *worlds) {
    free(worlds->poses.data);
    free((void *)worlds->placement_columns);
}
