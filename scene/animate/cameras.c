#include "scene/animate/cameras.h"

#include "scene/file/schema.h"
#include "scene/revisions.h"
#include "scene/space/decompose.h"
#include "scene/space/view.h"
#include "scene/util/name_search.h"

const scene_object *scene_camera_bearer(const scene *s, uint32_t carrier) {
    const scene_object *objects = s->objects.items;
    if (objects[carrier].kind != OBJECT_GROUP)
        return objects[carrier].kind == OBJECT_MODEL && objects[carrier].part == NO_INDEX
                   ? &objects[carrier]
                   : NULL;
    for (uint32_t i = carrier + 1; i < s->objects.count && objects[i].parent == carrier; i++)
        if (objects[i].kind == OBJECT_MODEL && objects[i].part != NO_INDEX)
            return &objects[i];
    return NULL;
}

// NULL once its object has gone, or shows another model.
static const model_camera *find_carried(const scene *s, camera_motion motion, uint32_t *carrier) {
    *carrier = scene_find_object(s, motion.carrier);
    const scene_object *bearer = *carrier == NO_INDEX ? NULL : scene_camera_bearer(s, *carrier);
    if (!bearer)
        return NULL;
    const scene_model *source = &s->models.items[bearer->model];
    return motion.carried < source->camera_count ? &source->cameras[motion.carried] : NULL;
}

static camera carry(const scene *s, uint32_t carrier, const model_camera *carried) {
    const scene_object *object = scene_camera_bearer(s, carrier);
    const rig *r = scene_has_time(s) ? scene_object_rig(s, object) : NULL;
    camera view = carried->view;
    if (r && carried->riding.node != NO_INDEX) {
        affine now =
            mount_transform(r, playback_cue(r, object->play, s->settings.at), carried->riding);
        if (affine_is_finite(now) && d3_length(d3_cross(now.y, now.z)) > 0) {
            view.target = d3_sub(now.origin, d3_scale(d3_normalize(now.z), camera_distance(&view)));
            view.eye = now.origin;
            view.up = d3_normalize(now.y);
        }
    }
    affine placed = scene_world_transform(s, carrier);
    view.eye = affine_point(placed, view.eye);
    view.target = affine_point(placed, view.target);
    view.up = affine_vector(placed, view.up);
    view.height *= d3_length(view.up);
    return view;
}

camera scene_camera_now(const scene *s) {
    camera view = s->camera;
    if (!scene_has_time(s))
        return view;
    uint32_t carrier;
    const model_camera *carried = find_carried(s, s->camera_motion, &carrier);
    if (carried) {
        camera placed = carry(s, carrier, carried);
        view.eye = placed.eye;
        view.target = placed.target;
        view.up = d3_equal(view.up, d3(0, 0, 0)) ? view.up : placed.up; // a level one stays so
    }
    keyframes_apply(s->camera_motion.keys, s->settings.at, &view);
    return view;
}

bool scene_camera_moves(const scene *s) {
    return scene_has_time(s) && (s->camera_motion.keys || s->camera_motion.carrier);
}

static bool can_move(const scene *s, uint32_t carrier, const model_camera *carried) {
    bool moves = s->models.items[scene_camera_bearer(s, carrier)->model].rig &&
                 carried->riding.node != NO_INDEX;
    for (uint32_t up = carrier; up != NO_INDEX; up = s->objects.items[up].parent)
        moves |= s->objects.items[up].keys != NULL;
    return moves;
}

void scene_list_cameras(const scene *s, void (*visit)(void *context, const named_camera *listed),
                        void *context) {
    scene still = scene_at_rest(s);
    for (uint32_t i = 0; i < s->cameras.count; i++)
        visit(context, &s->cameras.items[i]);
    for (uint32_t i = 0; i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i], *bearer = scene_camera_bearer(s, i);
        if (!bearer)
            continue;
        const scene_model *source = &s->models.items[bearer->model];
        for (uint32_t c = 0; c < source->camera_count; c++) {
            const model_camera *carried = &source->cameras[c];
            camera_motion motion = {.carrier = can_move(s, i, carried) ? object->id : 0,
                                    .carried = c};
            visit(context, &(named_camera){carried->name, carry(&still, i, carried), motion});
        }
    }
}

typedef struct camera_choice {
    uint32_t count, number;
    named_camera chosen;
} camera_choice;

static void offer_name(void *context, const named_camera *listed) {
    name_search_offer(context, listed->name);
}

static void choose_by_number(void *context, const named_camera *listed) {
    camera_choice *choice = context;
    if (choice->count++ == choice->number)
        choice->chosen = *listed;
}

named_camera scene_camera_numbered(const scene *s, uint32_t number) {
    camera_choice choice = {.number = number};
    scene_list_cameras(s, choose_by_number, &choice);
    return choice.chosen;
}

bool scene_find_camera(const scene *s, const char *name, named_camera *found, failure *why) {
    name_search search = {name, "camera", .found = NO_INDEX};
    uint32_t number;
    scene_list_cameras(s, offer_name, &search);
    if (!name_search_end(&search, &number, why))
        return false;
    *found = scene_camera_numbered(s, number);
    return true;
}

bool cameras_equal(const camera *a, const camera *b) {
    for (const field *row = camera_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL && field_differs(row, a, b))
            return false;
    return true;
}

uint32_t scene_named_camera_in_use(const scene *s) {
    camera_motion own = s->camera_motion;
    for (uint32_t i = 0; i < s->cameras.count; i++) {
        camera_motion motion = s->cameras.items[i].motion;
        if (s->camera_name && s->cameras.items[i].name == s->camera_name &&
            cameras_equal(&s->cameras.items[i].view, &s->camera) && motion.keys == own.keys &&
            motion.carrier == own.carrier && motion.carried == own.carried &&
            motion.awaited == own.awaited)
            return i;
    }
    return NO_INDEX;
}

static void choose_by_motion(void *context, const named_camera *listed) {
    camera_choice *choice = context;
    camera_motion wanted = choice->chosen.motion;
    if (listed->motion.carrier == wanted.carrier && listed->motion.carried == wanted.carried)
        choice->number = choice->count;
    choice->count++;
}

uint32_t scene_number_carried_camera(const scene *s, camera_motion motion) {
    camera_choice choice = {.number = NO_INDEX, .chosen.motion = motion};
    if (motion.carrier)
        scene_list_cameras(s, choose_by_motion, &choice);
    return choice.number;
}

uint32_t scene_count_unsaved_cameras(const scene *s, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++) {
        const scene_object *bearer = scene_camera_bearer(s, i);
        if (bearer && !s->models.items[bearer->model].path)
            count += s->models.items[bearer->model].camera_count;
    }
    return count;
}

static void quaternion_of_view(const camera *view, up_axis up, double quaternion[4]) {
    rotation_quaternion(rotation_angles(camera_to_world(view, up, AXES_OF_OPENGL)), quaternion);
}

camera camera_between(const camera *from, const camera *to, up_axis up, double share) {
    double ends[2][4], blended[4];
    quaternion_of_view(from, up, ends[0]);
    quaternion_of_view(to, up, ends[1]);
    blend_quaternions(ends[0], ends[1], share, blended);
    affine turn = affine_of_quaternion(blended);
    camera view = *from;
    view.eye = d3_add(from->eye, d3_scale(d3_sub(to->eye, from->eye), share));
    view.target = d3_sub(view.eye, d3_scale(turn.z, camera_distance(from)));
    view.up = turn.y;
    return view;
}
