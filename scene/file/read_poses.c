// The ways in which a scene file may spell a pose.
#include "scene/file/reader.h"
#include "scene/space/decompose.h"

bool check_not_both(json_node a, json_node b, failure *why) {
    return !a.value || !b.value ||
           JSON_FAIL(*a.parent, why, "give \"%s\" or \"%s\", not both", a.key, b.key);
}

// Turns a light's beam, or a shape's top, towards "target" or along "direction".
static bool read_aim(json_node node, scene_object *object, failure *why) {
    static const field vector = {"", FIELD_VECTOR, .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE};
    json_node target = json_member(&node, "target"), direction = json_member(&node, "direction");
    json_node given = target.value ? target : direction;
    if (!given.value)
        return true;
    dvec3 aim = {0};
    if (!check_not_both(target, direction, why) ||
        !check_not_both(given, json_member(&node, "rotation"), why) ||
        !read_field(given, &vector, &aim, why))
        return false;
    if (target.value)
        aim = d3_sub(aim, object->pose.position);
    if (d3_equal(aim, d3(0, 0, 0)))
        return JSON_FAIL(given, why, "must not be %s", target.value ? "the position" : "zero");

    dvec3 top = object->kind == OBJECT_LIGHT ? d3_scale(aim, -1) : aim;
    double sideways = hypot(top.x, top.z);
    object->pose.rotation = d3(atan2(sideways, top.y) / M_PI * 180,
                               sideways > 0 ? atan2(top.x, top.z) / M_PI * 180 : 0, 0);
    return true;
}

// `others` ends with NULL.
static bool check_alone(json_node given, const char *const *others, failure *why) {
    for (; *others; others++)
        if (!check_not_both(given, json_member(given.parent, *others), why))
            return false;
    return true;
}

static bool read_quaternion(json_node node, pose *placed, failure *why) {
    static const char *const others[] = {"rotation", "target", "direction", NULL};
    double numbers[4];
    return !node.value ||
           (check_alone(node, others, why) &&
            json_get_doubles(node, -MAX_MAGNITUDE, MAX_MAGNITUDE, numbers, 4, why) &&
            (pose_turn_to_quaternion(numbers, placed, why) || json_blame(node, why)));
}

bool read_turn(json_node node, scene_object *object, failure *why) {
    return read_aim(node, object, why) &&
           read_quaternion(json_member(&node, "quaternion"), &object->pose, why);
}

bool read_matrix(json_node node, pose *placed, failure *why) {
    static const char *const others[] = {"position",  "rotation", "quaternion", "target",
                                         "direction", "scale",    "shear",      NULL};
    size_t rows = json_array_size(node.value);
    double numbers[16];
    if (!node.value)
        return true;
    if (rows != 3 && rows != 4)
        return json_fail_type(node, "three or four rows, each of four numbers in [ ]", why);
    for (size_t row = 0; row < rows; row++)
        if (!json_get_doubles(json_element(&node, row), -MAX_MAGNITUDE, MAX_MAGNITUDE,
                              numbers + 4 * row, 4, why))
            return false;
    return check_alone(node, others, why) &&
           (pose_from_rows(numbers, (unsigned)rows, placed, why) || json_blame(node, why));
}
