#include "scene/formats/splats.h"

#include "scene/formats/parts.h"
#include "scene/formats/vertices.h"

#define MOST_DEVIATION 1e12f
#define MOST_TERM 1e6f // so that no colour overflows as it becomes light

enum {
    SIZES_SAMPLED = 255
};

const char *splat_flaw(const mesh *set, size_t index) {
    const splat_shape *shape = &set->splats.shapes[index];
    vec4 q = shape->rotation;
    float length = fabsf(q.x) + fabsf(q.y) + fabsf(q.z) + fabsf(q.w);
    if (!(length > 1e-30f && length < 1e30f))
        return "its rotation is zero, or not finite";
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!(v3_axis(shape->scale, axis) >= 0 && v3_axis(shape->scale, axis) <= MOST_DEVIATION))
            return "its scale is not from 0 to 1e12";
    if (!(shape->opacity >= 0 && shape->opacity <= 1))
        return "its opacity is not from 0 to 1";
    size_t count = splat_term_count(set->splats.degree);
    const vec3 *terms = set->splats.harmonics + index * count;
    bool is_sound = true;
    for (size_t i = 0; i < count; i++)
        is_sound &= fabsf(terms[i].x) + fabsf(terms[i].y) + fabsf(terms[i].z) <= MOST_TERM;
    return is_sound ? NULL : "its colour is not finite, or beyond 1e6";
}

// A capture's sky is a few huge splats, which must not decide how it is framed.
static float typical_radius(const mesh *set) {
    double sizes[SIZES_SAMPLED];
    for (size_t i = 0; i < SIZES_SAMPLED; i++)
        sizes[i] = v3_largest(set->splats.shapes[i * set->vertex_count / SIZES_SAMPLED].scale);
    sort_doubles(sizes, SIZES_SAMPLED);
    return (float)fmax(2 * sizes[SIZES_SAMPLED / 2], 1e-15);
}

bool model_add_splats(model *loaded, mesh *set, dvec3 origin, failure *why) {
    if (!model_add_plain_material(loaded, true, why)) {
        mesh_free(set);
        return false;
    }
    loaded->materials.items[0].values.flags |= MATERIAL_UNLIT;
    set->point_radius = set->vertex_count ? typical_radius(set) : 0;
    set->bounds = mesh_find_bounds(mesh_on_host(set));
    return model_add_part(loaded, set, span_of(""), 0, origin, why);
}
