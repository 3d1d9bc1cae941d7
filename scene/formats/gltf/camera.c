#include "scene/formats/gltf/extras.h"
#include "scene/formats/gltf/scene.h"

void gltf_read_camera(gltf_value node, gltf_value source) {
    affine world = node.file->world[node.index];
    camera view = {.eye = world.origin, .up = d3_normalize(world.y), .fov = 45};
    view.target = d3_sub(view.eye, d3_normalize(world.z));
    bool usable = affine_is_finite(world) && d3_length(d3_cross(world.y, world.z)) > 0;
    if (strcmp(gltf_text(source, "type", ""), "orthographic") == 0) {
        view.projection = PROJECTION_ORTHOGRAPHIC;
        view.height = 2 * fabs(gltf_number(gltf_object(source, "orthographic"), "ymag", 0));
        usable &= view.height > 0;
    } else {
        view.fov = gltf_number(gltf_object(source, "perspective"), "yfov", 0) / radians(1);
        usable &= view.fov > 0 && view.fov < 180;
    }
    view.aperture = gltf_own_size(source.json, "aperture", MAX_MAGNITUDE);
    view.focus_distance = gltf_own_size(source.json, "focus_distance", MAX_MAGNITUDE);
    if (!usable) {
        gltf_warn(source, "is left out: its field of view or its transform is unusable");
        return;
    }
    model_camera added = {
        gltf_copy_name(gltf_name(node) ? node : source), view, {node.index, affine_identity()}};
    if (!gltf_charge(node, (double)(sizeof added + (added.name ? strlen(added.name) : 0))) ||
        !gltf_allocated(node.file, ARRAY_PUSH(node.file->out->cameras, added)))
        free(added.name);
}
