#include "scene/formats/camera_targets.h"

#include "scene/space/view.h"

enum {
    TARGET_SAMPLES = 4096,
    MOST_PLACED_TARGETS = 1024
};

// Quartiles of the vertices in view, unlike the bounds, are not led astray by a vast floor or sky.
static void place_target(const model *loaded, camera *view) {
    dvec3 forward = d3_sub(view->target, view->eye);
    double depths[TARGET_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < TARGET_SAMPLES && loaded->parts.count; i++) {
        const model_part *part = &loaded->parts.items[i * loaded->parts.count / TARGET_SAMPLES];
        if (part->mesh == NO_INDEX)
            continue;
        const mesh *geometry = &loaded->meshes.items[part->mesh];
        if (!geometry->vertex_count)
            continue;
        vec3 vertex = geometry->positions[i * 2654435761u % geometry->vertex_count];
        dvec3 offset = d3_sub(affine_point(part->transform, d3_from_float(vertex)), view->eye);
        double depth = d3_dot(offset, forward), aside = d3_length(d3_cross(offset, forward));
        if (depth > 0 && aside < camera_height_at(view, depth))
            depths[count++] = depth;
    }
    if (count == 0)
        return;
    sort_doubles(depths, count);
    double distance = (depths[count / 4] + depths[count * 3 / 4]) / 2;
    view->target = d3_add(view->eye, d3_scale(forward, distance));
}

void model_place_camera_targets(model *loaded) {
    for (uint32_t i = 0; i < loaded->cameras.count && i < MOST_PLACED_TARGETS; i++)
        place_target(loaded, &loaded->cameras.items[i].view);
}
