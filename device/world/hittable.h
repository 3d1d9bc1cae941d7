// What every kind of hittable provides. Its functions work in the object's own space; callers see
// to transforms, materials and cut-outs, so a new kind needs none of that. Besides those of its
// table it has NAME_surface, and a shape or a mesh has NAME_sample and NAME_pdf; see tables.h.
// A point counts as inside a shape if rays from it along both +y and -y hit the shape.
#pragma once

#include "device/data/world.h"
#include "device/math/nearest.h"
#include "device/math/random.h"
#include "device/math/ray.h"

// Half the gap between 1 and the next float: the relative error of one rounding.
#define ROUNDING 0x1p-24f

// How far along a face of a unit-sized solid a hit may lie. One on the very edge is within rounding
// of the next face too, and a ray from there could leak through that.
#define FACE_REACH (1.0f - 256.0f * ROUNDING)

// The share of its way to a lamp that a shadow ray goes, so as not to meet the lamp.
#define SHADOW_REACH (1.0f - 64.0f * ROUNDING)

typedef struct local_hit {
    float t; // infinite for a miss
    uint32_t primitive;
} local_hit;

typedef struct surface_point {
    vec3 point; // on the surface, or within rounding of it
    uint32_t primitive;
} surface_point;

typedef struct near_point {
    surface_point at;
    float squared; // distance, in the world; infinite for none
} near_point;

typedef struct surface_query {
    surface_point at;
    // Not one pointer that may be null: CUDA 13.0's ptxas has lost the null in a large kernel.
    const mesh_attributes *all_attributes;
    uint32_t attributes;     // among those; NO_INDEX if there are none
    uint32_t tangent_uv_set; // NO_INDEX if nothing needs dp_du, dp_dv or tangent
} surface_query;

// The fields are those of hit_record, but normals face outwards, and only `normal` is a unit
// vector.
typedef struct local_surface {
    vec3 point, error; // the most that `point`, or a new ray's hit, may be off along each axis
    vec3 normal, shading_normal;
    vec2 uv[2];
    vec4 color;
    vec3 dp_du, dp_dv;
    vec4 tangent;
} local_surface;

typedef struct hittable_table {
    // The nearest hit beyond `t_min`. One beyond `t_max` need not be looked for.
    local_hit (*hit)(const hittable *self, ray r, float t_min, float t_max);
    // The point that is nearest in the world to the one `offset` from the hittable's position
    // there. One beyond the limit need not be looked for.
    near_point (*nearest)(const hittable *self, vec3 offset, float squared_limit);
} hittable_table;

// Asks for the point and its normal alone.
DEVICE_FN surface_query geometry_query(vec3 point, uint32_t primitive) {
    surface_query query = {{point, primitive}, NULL, NO_INDEX, NO_INDEX};
    return query;
}

DEVICE_FN local_hit local_hit_at(float t) {
    local_hit hit = {t, 0};
    return hit;
}

// The first of two distances in order that lies beyond `t_min`. NaNs are misses.
DEVICE_FN local_hit first_beyond(float near, float far, float t_min) {
    return local_hit_at(near > t_min ? near : far > t_min ? far : INFINITY);
}

DEVICE_FN surface_point shape_point(vec3 point) {
    surface_point at = {point, 0};
    return at;
}

// A surface with no vertex attributes, good to a few roundings of a unit-sized shape.
DEVICE_FN local_surface plain_surface(vec3 point, vec3 normal, vec2 uv, vec3 dp_du, vec3 dp_dv) {
    local_surface surface = {point,
                             v3_all(12.0f * ROUNDING),
                             normal,
                             normal,
                             {uv, uv},
                             v4(1.0f, 1.0f, 1.0f, 1.0f),
                             dp_du,
                             dp_dv,
                             v4(0.0f, 0.0f, 0.0f, 0.0f)};
    return surface;
}

DEVICE_FN near_point near_nothing(void) {
    near_point none = {{v3_all(0.0f), 0}, INFINITY};
    return none;
}

DEVICE_FN near_point near_point_at(const hittable *self, vec3 offset, vec3 point,
                                   uint32_t primitive) {
    vec3 gap = v3_sub(mat3_apply(self->to_world, point), offset);
    near_point found = {{point, primitive}, v3_dot(gap, gap)};
    return found;
}

DEVICE_FN near_point nearer_of(near_point a, near_point b) {
    return b.squared < a.squared ? b : a;
}

// For flat-sided shapes, whose corners are in their own space.
DEVICE_FN near_point nearest_on_face(const hittable *self, vec3 offset, vec3 a, vec3 ab, vec3 ac,
                                     uint32_t primitive) {
    vec3 seen = v3_sub(mat3_apply(self->to_world, a), offset);
    vec2 weights = nearest_on_triangle(seen, v3_add(seen, mat3_apply(self->to_world, ab)),
                                       v3_add(seen, mat3_apply(self->to_world, ac)))
                       .weights;
    return near_point_at(self, offset,
                         v3_add_scaled(v3_add_scaled(a, ab, weights.x), ac, weights.y), primitive);
}

// The same for the square that reaches `u` and `v` either way from its middle.
DEVICE_FN near_point nearest_on_square(const hittable *self, vec3 offset, vec3 middle, vec3 u,
                                       vec3 v, uint32_t primitive) {
    near_point best = near_nothing();
    for (int half = 0; half < 2; half++) {
        float side = half ? 1.0f : -1.0f;
        best = nearer_of(
            best, nearest_on_face(self, offset, v3_add_scaled(middle, v3_add(u, v), side),
                                  v3_scale(u, -2.0f * side), v3_scale(v, -2.0f * side), primitive));
    }
    return best;
}

DEVICE_FN vec3 point_to_local(const hittable *object, vec3 point) {
    return mat3_apply(object->to_local, v3_sub(point, object->position));
}

DEVICE_FN ray ray_to_local(const hittable *object, ray r) {
    return ray_make(point_to_local(object, r.origin), mat3_apply(object->to_local, r.direction));
}

DEVICE_FN leaf_identity leaf_identity_of(const hittable *object, uint32_t primitive) {
    return object->slots[primitive / 2].leaf.identity;
}

// The index of a hit's surface_record.
DEVICE_FN uint32_t surface_index(const hittable *object, uint32_t primitive) {
    return object->first_surface + (object->slots ? leaf_identity_of(object, primitive).part : 0);
}

// The triangle or point as its mesh numbers it, whatever tree it is in.
DEVICE_FN uint32_t primitive_index(const hittable *object, uint32_t primitive) {
    if (!object->slots)
        return primitive;
    return object->slots[primitive / 2].leaf.identity.primitives[primitive & 1];
}
