// The poses of many objects at once, as matrices or quaternions.
#include "render/api/handles.h"
#include "scene/space/decompose.h"
#include "scene/util/text.h"

// The objects of one call. Free `ids` even after a failure.
typedef struct object_batch {
    array_shape rows;
    uint32_t count;
    double *ids;
} object_batch;

static bool take_objects(raysmith_scene *scene, const raysmith_array *objects, void *stream,
                         object_batch *batch, failure *why) {
    static const array_rule rule = {"objects", .numbers = INTEGERS};
    caller_array given;
    return GIVEN(scene, why) && array_find_shape(objects, rule, &batch->rows, why) &&
           shape_count_rows(rule.name, batch->rows, &batch->count, why) &&
           array_take_input(objects, rule, batch->rows, &given, why) &&
           fetch_doubles(scene, &given, batch->count, stream, &batch->ids, why);
}

static bool find_in_batch(const raysmith_scene *scene, const object_batch *batch, uint32_t row,
                          uint32_t *index, failure *why) {
    double id = batch->ids[row];
    return (check_count(id, 0, UINT32_MAX, why) &&
            find_object(scene, (raysmith_object){(uint32_t)id}, index, why)) ||
           FAIL_IN(why, "objects[%u]", row);
}

static bool pose_of_numbers(const double *numbers, array_rule rule, pose *placed, failure *why) {
    if (rule.height)
        return pose_from_rows(numbers, rule.height, placed, why);
    for (int axis = 0; axis < 3; axis++)
        if (!check_range(numbers[axis], -MAX_MAGNITUDE, MAX_MAGNITUDE, why))
            return FAIL_IN(why, "position");
    placed->position = d3_from_array(numbers);
    return pose_turn_to_quaternion(numbers + 3, placed, why);
}

static bool set_poses(raysmith_scene *scene, const object_batch *batch, array_rule rule,
                      const double *numbers, failure *why) {
    for (uint32_t row = 0, index; row < batch->count; row++) {
        if (!find_in_batch(scene, batch, row, &index, why))
            return false;
        pose placed = scene->draft.scene.objects.items[index].pose;
        if (!pose_of_numbers(numbers + (size_t)row * rule.width * maxu(rule.height, 1), rule,
                             &placed, why))
            return FAIL_IN(why, "poses[%u]", row);
        if (!edit_set_pose(&scene->draft, index, placed, why))
            return false;
    }
    return true;
}

raysmith_status raysmith_poses_set(raysmith_scene *scene, const raysmith_array *objects,
                                   const raysmith_array *poses, void *stream,
                                   raysmith_error *error) {
    failure why;
    object_batch batch = {0};
    array_rule rule = pose_rule(poses, "poses");
    caller_array given;
    double *numbers = NULL;
    bool ok = take_objects(scene, objects, stream, &batch, &why) && GIVEN(poses, &why) &&
              array_take_input(poses, rule, batch.rows, &given, &why) &&
              fetch_doubles(scene, &given, batch.count, stream, &numbers, &why) &&
              set_poses(scene, &batch, rule, numbers, &why);
    free(batch.ids);
    free(numbers);
    return conclude_edit(scene, ok, &why, error);
}

static bool get_poses(const raysmith_scene *scene, const object_batch *batch,
                      double (*matrices)[4][4], failure *why) {
    for (uint32_t row = 0, index; row < batch->count; row++) {
        if (!find_in_batch(scene, batch, row, &index, why))
            return false;
        affine_to_matrix(pose_to_affine(scene->draft.scene.objects.items[index].pose),
                         matrices[row]);
    }
    return true;
}

raysmith_status raysmith_poses_get(raysmith_scene *scene, const raysmith_array *objects,
                                   const raysmith_array *poses, void *stream,
                                   raysmith_error *error) {
    static const array_rule rule = {"poses", FLOATS, .width = 4, .height = 4};
    failure why;
    object_batch batch = {0};
    caller_array wanted, found = {0};
    bool ok = take_objects(scene, objects, stream, &batch, &why) && GIVEN(poses, &why) &&
              array_take_exactly(poses, rule, batch.rows, &wanted, &why) &&
              make_host_doubles(&wanted, batch.count, &found, &why) &&
              get_poses(scene, &batch, found.data, &why) &&
              depot_copy(&scene->depot, &wanted, &found, batch.count, stream, &why);
    free(batch.ids);
    free(found.data);
    return conclude(ok, &why, error);
}
