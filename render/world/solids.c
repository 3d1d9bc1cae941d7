#include "render/world/solids.h"

#include <float.h>

// Over a closed surface the normals add up to nothing, and weighed by x, by y or by z they add up
// to the volume along that axis. Unlike matching edges, this forgives seams and small cracks.
static double enclosed_volume(const mesh *source) {
    dvec3 middle = d3_from_float(aabb_center(source->bounds));
    affine sums = {0};
    double area = 0.0;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        dvec3 corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = d3_sub(
                d3_from_float(source->positions[source->indices[3 * (size_t)i + j]]), middle);
        dvec3 normal =
            d3_scale(d3_cross(d3_sub(corners[1], corners[0]), d3_sub(corners[2], corners[0])), 0.5);
        dvec3 centre = d3_scale(d3_add(corners[0], d3_add(corners[1], corners[2])), 1.0 / 3.0);
        sums.x = d3_add(sums.x, d3_scale(normal, centre.x));
        sums.y = d3_add(sums.y, d3_scale(normal, centre.y));
        sums.z = d3_add(sums.z, d3_scale(normal, centre.z));
        sums.origin = d3_add(sums.origin, normal);
        area += d3_length(normal);
    }
    double volume = (sums.x.x + sums.y.y + sums.z.z) / 3.0;
    double disagreement = d3_length(d3_sub(sums.x, d3(volume, 0, 0))) +
                          d3_length(d3_sub(sums.y, d3(0, volume, 0))) +
                          d3_length(d3_sub(sums.z, d3(0, 0, volume)));
    return d3_length(sums.origin) < 0.01 * area && disagreement < 0.2 * volume ? volume : 0.0;
}

// A shape that is not named here is taken to fill its box.
static double shape_volume(shape_kind shape) {
    if (shape == SHAPE_backdrop)
        return 0.0;
    double filled = shape == SHAPE_sphere ? M_PI / 6.0 : shape == SHAPE_cylinder ? M_PI_4 : 1.0;
    return 8.0 * shape_half_height(shape) * filled;
}

static double local_volume(world *w, const scene *s, const placement *placed) {
    if (placed->kind == PLACED_SHAPE)
        return shape_volume((shape_kind)placed->index);
    mesh_entry *entry = &w->geometries.meshes.items[placed->index];
    if (!entry->is_measured)
        entry->volume = enclosed_volume(mesh_on_host(&s->meshes.items[placed->index]));
    entry->is_measured = true;
    return entry->volume;
}

float solid_volume(world *w, const scene *s, const placement *placed) {
    if (!w->materials.traits.items[material_to_device(placed->material)].is_solid_glass)
        return 0.0f;
    double volume = local_volume(w, s, placed) * fabs(affine_determinant(placed->transform));
    return volume > 0.0 ? (float)fmin(fmax(volume, FLT_MIN), FLT_MAX) : 0.0f;
}
