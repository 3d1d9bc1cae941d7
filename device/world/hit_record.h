// All that shading knows of the point where a ray met a surface. Vectors are in world space.
#pragma once

#include "device/math/vector.h"

typedef struct hit_record {
    vec3 point;
    float error;         // a ray that starts this far off the surface cannot hit it again
    vec3 normal;         // geometric, unit, on the side that the ray came from
    vec3 shading_normal; // interpolated, unit, on the same side as `normal`
    bool front_face;     // the ray came from outside, or from the counter-clockwise side
    vec2 uv[2];
    vec4 color; // of the vertices; white where there are none

    // The rest is filled in only for materials with a normal or bump map, or anisotropy.
    vec3 dp_du, dp_dv; // how the point moves with that map's UV set; zero where UVs collapse
    vec4 tangent;      // the mesh's own, for the front face, w its handedness; zero if it has none
} hit_record;
