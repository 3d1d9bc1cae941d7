#include "scene/formats/gltf/scene.h"

enum {
    TARGET_SAMPLES = 4096
};

void gltf_read_camera(gltf_value source, affine world) {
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
    if (!usable) {
        gltf_warn(source, "is left out: its field of view or its transform is unusable");
        return;
    }
    source.file->out->camera = view;
    source.file->out->has_camera = true;
}

// Quartiles of the vertices in view, unlike the bounds, are not led astray by a vast floor or sky.
void gltf_place_camera_target(model *loaded) {
    camera *view = &loaded->camera;
    dvec3 forward = d3_sub(view->target, view->eye);
    double depths[TARGET_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < TARGET_SAMPLES && loaded->parts.count; i++) {
        const model_part *part = &loaded->parts.items[i * loaded->parts.count / TARGET_SAMPLES];
        if (part->mesh == NO_INDEX)
            continue;
        const mesh *geometry = &loaded->meshes.items[part->mesh];
        vec3 vertex = geometry->positions[i * 2654435761u % geometry->vertex_count];
        dvec3 offset = d3_sub(affine_point(part->transform, d3_from_float(vertex)), view->eye);
        double depth = d3_dot(offset, forward), aside = d3_length(d3_cross(offset, forward));
        double view_height = view->projection == PROJECTION_ORTHOGRAPHIC
                                 ? view->height
                                 : 2 * depth * tan(radians(view->fov) / 2);
        if (depth > 0 && aside < view_height)
            depths[count++] = depth;
    }
    if (count == 0)
        return;
    sort_doubles(depths, count);
    double distance = (depths[count / 4] + depths[count * 3 / 4]) / 2;
    view->target = d3_add(view->eye, d3_scale(forward, distance));
}
