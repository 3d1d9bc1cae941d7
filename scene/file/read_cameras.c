// A scene file's "camera" and "cameras".
#include "scene/animate/timeline.h"
#include "scene/file/reader.h"

static bool read_choice(const scene *s, json_node node, named_camera *found, failure *why) {
    char digits[16];
    const char *name = NULL;
    return read_name_or_number(node, digits, &name, why) &&
           (!name || scene_find_camera(s, name, found, why) || FAIL_IN(why, "the scene") ||
            json_blame(node, why));
}

// What it leaves out comes from the camera that it follows, and from its keys as they start.
static bool read_camera(scene *s, json_node node, named_camera *read, bool *is_placed,
                        failure *why) {
    json_node eye = json_member(&node, "eye"), follows = json_member(&node, "follows");
    json_node keys = json_member(&node, "keys");
    scene models_only = *s;
    models_only.cameras.count = 0;
    if (!read_choice(&models_only, follows, read, why))
        return false;
    uint32_t type = read->view.projection;
    if (!json_get_choice(json_member(&node, "type"), projection_names, &type, why))
        return false;
    read->view.projection = (projection)type;
    read->motion.keys = NULL;
    if (!read_camera_keys(s, keys, read, why))
        return false;
    keyframes_apply(read->motion.keys, -INFINITY, &read->view);
    if (!read_fields(node, camera_fields, type, &read->view, why))
        return false;
    *is_placed = eye.value || follows.value || keyframes_have(read->motion.keys, "eye");
    bool is_aimed =
        json_member(&node, "target").value || keyframes_have(read->motion.keys, "target");
    if (is_aimed && !*is_placed)
        return json_require(eye, why);
    return !d3_equal(read->view.eye, read->view.target) ||
           JSON_FAIL(eye, why, "must not be the same point as the target");
}

static bool read_named_cameras(scene *s, json_node all, failure *why) {
    const char *name;
    json_t *value;
    if (!json_check_object(all, why))
        return false;
    json_object_foreach (all.value, name, value) {
        json_node node = json_member(&all, name);
        named_camera read = {.view = s->camera};
        bool is_placed;
        if (!read_camera(s, node, &read, &is_placed, why) ||
            (!is_placed && !json_require(json_member(&node, "eye"), why)))
            return false;
        if (!(read.name = scene_intern(s, name)) || !ARRAY_PUSH(s->cameras, read))
            return FAIL_OUT_OF_MEMORY(why);
    }
    return true;
}

bool read_cameras(scene *s, json_node root, bool *is_placed, failure *why) {
    json_node node = json_member(&root, "camera");
    named_camera chosen = {.view = s->camera};
    if (!read_named_cameras(s, json_member(&root, "cameras"), why))
        return false;
    *is_placed = json_is_string(node.value) || (!node.value && s->cameras.count);
    if (!node.value && s->cameras.count)
        chosen = s->cameras.items[0];
    bool ok = *is_placed ? read_choice(s, node, &chosen, why)
                         : read_camera(s, node, &chosen, is_placed, why);
    s->camera = chosen.view;
    s->camera_motion = chosen.motion;
    return ok;
}
