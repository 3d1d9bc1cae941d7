#include "scene/edit/pose.h"

#include "scene/edit/keys.h"
#include "scene/space/decompose.h"

static dvec3 wrap_angles(dvec3 degrees) {
    return d3(remainder(degrees.x, 360), remainder(degrees.y, 360), remainder(degrees.z, 360));
}

// Each rotation can be written in two ways.
static dvec3 nearer_angles(dvec3 first, dvec3 near) {
    dvec3 second = wrap_angles(d3(first.x + 180, 180 - first.y, first.z + 180));
    bool first_is_nearer =
        d3_length(wrap_angles(d3_sub(first, near))) <= d3_length(wrap_angles(d3_sub(second, near)));
    return d3_tidy(first_is_nearer ? first : second, 1000);
}

bool pose_from_affine(affine transform, pose *placed) {
    pose found;
    bool may_shear = pose_is_sheared(placed);
    if (!pose_decompose(transform, &found) || (!may_shear && d3_length(found.shear) >= 1e-5))
        return false;
    *placed =
        (pose){d3_tidy(found.position, d3_length(found.position)),
               nearer_angles(found.rotation, placed->rotation),
               d3_tidy(found.scale, d3_length(found.scale)), may_shear ? found.shear : d3(0, 0, 0)};
    return true;
}

static bool world_to_group(const scene *s, uint32_t group, affine *inverse, failure *why) {
    return affine_invert(scene_world_transform(s, group), inverse) ||
           FAIL(why, STATUS_USAGE, "the group is scaled to nothing");
}

bool pose_under(const scene *timed, uint32_t object, uint32_t parent, pose *placed, failure *why) {
    const scene still = scene_at_rest(timed), *s = &still;
    const scene_object *child = &s->objects.items[object];
    affine inverse;
    *placed = child->pose;
    if (affines_equal(scene_world_transform(s, child->parent), scene_world_transform(s, parent)))
        return true;
    if (keyframes_have(child->keys, "position") || keyframes_have(child->keys, "rotation") ||
        keyframes_have(child->keys, "quaternion") || keyframes_have(child->keys, "scale"))
        return FAIL(why, STATUS_USAGE,
                    "%s would move, since its keyframes are in its group's space",
                    child->name ? child->name : "an object");
    if (!world_to_group(s, parent, &inverse, why))
        return false;
    return pose_from_affine(affine_multiply(inverse, scene_world_transform(s, object)), placed) ||
           FAIL(why, STATUS_USAGE, "%s would lose its shape: a group is scaled unevenly across it",
                child->name ? child->name : "an object");
}

typedef struct motion {
    dvec3 pivot, vector;
    double degrees;
} motion;

// `to_group` takes the world into the space in which the pose is written.
typedef pose pose_mover(pose p, affine to_group, const motion *by);

static pose moved(pose p, affine to_group, const motion *by) {
    p.position = d3_add(p.position, affine_vector(to_group, by->vector));
    return p;
}

static affine rotation_of(pose p) {
    return pose_to_affine((pose){.rotation = p.rotation, .scale = d3(1, 1, 1)});
}

static pose turned(pose p, affine to_group, const motion *by) {
    dvec3 pivot = affine_point(to_group, by->pivot);
    dvec3 axis = d3_normalize(affine_vector(to_group, by->vector));
    double degrees = affine_determinant(to_group) < 0 ? -by->degrees : by->degrees;
    affine was = rotation_of(p);
    affine now = {d3_turn(was.x, axis, degrees), d3_turn(was.y, axis, degrees),
                  d3_turn(was.z, axis, degrees), was.origin};
    p.rotation = nearer_angles(rotation_angles(now), p.rotation);
    p.position = d3_add(pivot, d3_turn(d3_sub(p.position, pivot), axis, degrees));
    return p;
}

static pose scaled(pose p, affine to_group, const motion *by) {
    affine axes = rotation_of(p);
    dvec3 factors = by->vector, arm = d3_sub(p.position, affine_point(to_group, by->pivot));
    dvec3 growth = d3(d3_dot(arm, axes.x) * (factors.x - 1), d3_dot(arm, axes.y) * (factors.y - 1),
                      d3_dot(arm, axes.z) * (factors.z - 1));
    p.position = d3_add(p.position, affine_vector(axes, growth));
    p.scale = d3_mul(p.scale, factors);
    p.scale = d3_tidy(p.scale, fmin(fabs(p.scale.x), fmin(fabs(p.scale.y), fabs(p.scale.z))));
    return p;
}

static bool move_object(draft *d, uint32_t index, pose_mover *mover, motion by, failure *why) {
    scene now = draft_now(d);
    scene_object object = draft_object_now(d, index);
    pose was = object.pose, *after = &object.pose;
    affine to_group;
    if (!world_to_group(&now, object.parent, &to_group, why))
        return false;
    *after = mover(was, to_group, &by);
    double reach = d3_length(after->position) + d3_length(after->scale);
    if (!(reach < 1e30) || after->scale.x * after->scale.y * after->scale.z == 0)
        return FAIL(why, STATUS_USAGE, "that would leave an object out of range, or no size");
    after->position =
        d3_tidy(after->position, d3_length(after->position) + d3_length(was.position));
    // Keys blend each angle, so one that jumped from 170 to -170 would spin the long way round.
    if (object.keys && mover == turned)
        after->rotation =
            d3_tidy(d3_add(was.rotation, wrap_angles(d3_sub(after->rotation, was.rotation))), 1000);
    return edit_set_object_now(d, index, &object, why);
}

static bool move_selection(draft *d, pose_mover *mover, motion by, failure *why) {
    for (uint32_t i = 0; i < d->selection.count; i++)
        if (!move_object(d, d->selection.items[i], mover, by, why))
            return false;
    return true;
}

bool edit_move_object(draft *d, uint32_t object, dvec3 offset, failure *why) {
    return move_object(d, object, moved, (motion){.vector = offset}, why);
}

bool edit_turn_object(draft *d, uint32_t object, dvec3 pivot, dvec3 axis, double degrees,
                      failure *why) {
    return move_object(d, object, turned, (motion){pivot, axis, degrees}, why);
}

bool edit_move(draft *d, dvec3 offset, failure *why) {
    return move_selection(d, moved, (motion){.vector = offset}, why);
}

bool edit_turn(draft *d, dvec3 pivot, dvec3 axis, double degrees, failure *why) {
    return move_selection(d, turned, (motion){pivot, axis, degrees}, why);
}

bool edit_scale(draft *d, dvec3 pivot, dvec3 factors, failure *why) {
    return move_selection(d, scaled, (motion){.pivot = pivot, .vector = factors}, why);
}
