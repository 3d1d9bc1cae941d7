// A scene file's "camera" and "cameras".
#include "scene/animate/cameras.h"
#include "scene/file/reader.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"

// Until the missing file is back, the camera shows the whole scene.
static void look_on(const scene *s, camera *view) {
    camera_look_from_corner(view, s->up);
    camera_frame(view, s->up, scene_rough_bounds(s, 0, s->objects.count), 1);
}

static bool await_camera(scene *s, const char *name, named_camera *found, failure *why) {
    const char *kept = scene_intern(s, name);
    awaited_camera *added = kept ? malloc(sizeof *added) : NULL;
    if (!added)
        return FAIL_OUT_OF_MEMORY(why);
    *added = (awaited_camera){kept, .view = found->view, .earlier = s->last_awaited};
    found->motion.awaited = s->last_awaited = added;
    return true;
}

// A missing mesh file may hold the camera, and shifts the numbers of those that follow it.
static bool read_choice(scene *s, bool may_be_own, json_node node, named_camera *found,
                        failure *why) {
    char digits[16];
    const char *name = NULL;
    if (!read_name_or_number(node, digits, &name, why))
        return false;
    if (!name)
        return true;
    scene listed = *s;
    listed.cameras.count = may_be_own ? s->cameras.count : 0;
    bool is_found = scene_find_camera(&listed, name, found, why);
    if (!scene_shows_missing_model(s))
        return is_found || FAIL_IN(why, "the scene") || json_blame(node, why);
    for (uint32_t i = 0; is_found && i < listed.cameras.count; i++)
        if (found->name == s->cameras.items[i].name)
            return true;
    if (!is_found)
        look_on(s, &found->view);
    if (name[0] && !name[strspn(name, "0123456789")]) { // "follows" counts only the models' cameras
        snprintf(digits, sizeof digits, "%u",
                 (uint32_t)strtoul(name, NULL, 10) - listed.cameras.count);
        name = digits;
    }
    return await_camera(s, name, found, why);
}

static void note_given_fields(awaited_camera *awaited, json_node node, const camera *view) {
    awaited->view = *view;
    for (uint32_t row = 0; camera_fields[row].key; row++)
        if (json_member(&node, camera_fields[row].key).value)
            awaited->given |= 1u << row;
}

// What it leaves out comes from the camera that it follows, and from its keys as they start.
static bool read_camera(scene *s, json_node node, named_camera *read, bool *is_placed,
                        failure *why) {
    json_node eye = json_member(&node, "eye"), follows = json_member(&node, "follows");
    json_node keys = json_member(&node, "keys");
    if (!read_choice(s, false, follows, read, why))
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
    if (read->motion.awaited)
        note_given_fields(s->last_awaited, node, &read->view);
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
    bool ok = *is_placed ? read_choice(s, true, node, &chosen, why)
                         : read_camera(s, node, &chosen, is_placed, why);
    s->camera = chosen.view;
    s->camera_motion = chosen.motion;
    s->camera_name = chosen.name;
    return ok;
}
