// Keyframes. Each has a time, and any members that its object or camera itself may have.
#include "scene/file/reader.h"
#include "scene/space/decompose.h"

typedef struct key_reader {
    const field *table;
    const char *const *members;
    uint32_t variant;
    const scene_object *object; // NULL for a camera
    json_node owner;
    bool has_quaternions; // some key turns it by more than angles
    key_list list;
} key_reader;

static bool check_members(const key_reader *r, json_node node, failure *why) {
    const char *known[MOST_KEY_TRACKS + 5] = {"time", "interpolation"};
    size_t count = 2;
    for (const char *const *member = r->members; *member; member++)
        if (keyed_field(r->table, r->variant, *member))
            known[count++] = *member;
    if (r->object && r->variant >= TYPE_SPOT_LIGHT) {
        known[count++] = "target";
        known[count] = "direction";
    }
    return json_check_keys(node, known, why);
}

static bool add_key(key_reader *r, keyframe key, const field *row, field_value value,
                    failure *why) {
    key.row = row;
    memcpy(key.value, value.numbers, sizeof value.numbers);
    return ARRAY_PUSH(r->list, key) || FAIL_OUT_OF_MEMORY(why);
}

// A quaternion is kept as it was given, so that saving changes no digit.
static bool read_key_turn(key_reader *r, json_node node, scene_object *object, keyframe key,
                          failure *why) {
    json_node quaternion = json_member(&node, "quaternion");
    bool is_turned = quaternion.value || json_member(&node, "target").value ||
                     json_member(&node, "direction").value;
    bool keeps_target = json_member(&r->owner, "target").value &&
                        json_member(&node, "position").value &&
                        !json_member(&node, "rotation").value;
    if (!is_turned && !keeps_target)
        return true;
    r->has_quaternions = true;
    key.row = keyed_field(object_fields, r->variant, "quaternion");
    if (!read_turn(is_turned ? node : r->owner, object, why))
        return false;
    rotation_quaternion(object->pose.rotation, key.value);
    return json_get_doubles(quaternion, -MAX_MAGNITUDE, MAX_MAGNITUDE, key.value, 4, why) &&
           (ARRAY_PUSH(r->list, key) || FAIL_OUT_OF_MEMORY(why));
}

static bool read_key(void *context, json_node node, failure *why) {
    key_reader *r = context;
    json_node time = json_member(&node, "time");
    union {
        scene_object object;
        camera view;
    } record = {.object = r->object ? *r->object : (scene_object){0}};
    keyframe key = {0};
    uint32_t way = INTERPOLATION_SMOOTH;
    if (!check_members(r, node, why) || !json_require(time, why) ||
        !read_field(time, &key_time_field, &key.time, why) ||
        !json_get_choice(json_member(&node, "interpolation"), interpolation_names, &way, why))
        return false;
    key.way = (interpolation)way;
    for (const char *const *member = r->members; *member; member++) {
        const field *row = keyed_field(r->table, r->variant, *member);
        json_node given = json_member(&node, *member);
        if (given.value && row->type != FIELD_SPECIAL &&
            (!read_field(given, row, &record, why) ||
             !add_key(r, key, row, field_get(row, &record), why)))
            return false;
    }
    return !r->object || read_key_turn(r, node, &record.object, key, why);
}

// One track cannot hold both kinds.
static void turn_angles_into_quaternions(key_reader *r) {
    const field *angles = keyed_field(object_fields, r->variant, "rotation");
    for (keyframe *key = r->list.items; key < r->list.items + r->list.count; key++) {
        if (key->row != angles)
            continue;
        key->row = keyed_field(object_fields, r->variant, "quaternion");
        rotation_quaternion(d3(key->value[0], key->value[1], key->value[2]), key->value);
    }
}

static bool read_keys(key_reader *r, scene *s, json_node node, keyframes **keys, failure *why) {
    bool ok = json_for_each(node, read_key, r, why);
    if (ok && r->has_quaternions)
        turn_angles_into_quaternions(r);
    ok = ok && (scene_keep_keys(s, &r->list, keys, why) || json_blame(node, why));
    ARRAY_FREE(r->list);
    return ok;
}

bool read_object_keys(scene *s, json_node owner, scene_object *object, failure *why) {
    json_node node = json_member(&owner, "keys");
    key_reader r = {object_fields, keyed_object_members, object_field_variant(object), object,
                    .owner = owner};
    if (!node.value)
        return true;
    if (!read_keys(&r, s, node, &object->keys, why))
        return false;
    keyframes_apply(object->keys, -INFINITY, object);
    return read_fields(owner, object_fields, r.variant, object, why);
}

bool read_camera_keys(scene *s, json_node node, named_camera *read, failure *why) {
    key_reader r = {camera_fields, keyed_camera_members, .variant = read->view.projection};
    return read_keys(&r, s, node, &read->motion.keys, why);
}
