#include "scene/share/glb/parts.h"
#include "scene/space/decompose.h"

#define LEAST_SHEAR 1e-6 // less is the rounding of a file's floats

enum {
    JACOBI_SWEEPS = 12
};

json_t *glb_node(const glb *g, uint32_t index) {
    return json_array_get(json_object_get(g->root, "nodes"), index);
}

uint32_t glb_add_node(glb *g, uint32_t parent, const char *name) {
    uint32_t index = glb_append(g, g->root, "nodes", json_object());
    glb_set_text(g, glb_node(g, index), "name", name);
    if (parent == NO_INDEX)
        glb_append(g, json_array_get(json_object_get(g->root, "scenes"), 0), "nodes",
                   json_integer(index));
    else
        glb_append(g, glb_node(g, parent), "children", json_integer(index));
    return index;
}

void glb_pose_node(glb *g, uint32_t index, const double translation[3], const double rotation[4],
                   const double scale[3]) {
    json_t *node = glb_node(g, index);
    const double *t = translation, *r = rotation, *s = scale;
    if (t && (t[0] != 0 || t[1] != 0 || t[2] != 0))
        glb_set(g, node, "translation", json_of_doubles(t, 3));
    if (r && (r[0] != 0 || r[1] != 0 || r[2] != 0)) {
        double length = hypot(hypot(r[0], r[1]), hypot(r[2], r[3]));
        double unit[] = {r[0] / length, r[1] / length, r[2] / length, r[3] / length};
        glb_set(g, node, "rotation", json_of_doubles(unit, 4));
    }
    if (s && (s[0] != 1 || s[1] != 1 || s[2] != 1))
        glb_set(g, node, "scale", json_of_doubles(s, 3));
}

static uint32_t add_unsheared_node(glb *g, uint32_t parent, const char *name, affine transform) {
    pose p = {.position = transform.origin}; // with no size, if it is flattened
    pose_decompose(transform, &p);
    double turn[4];
    rotation_quaternion(p.rotation, turn);
    uint32_t index = glb_add_node(g, parent, name);
    glb_pose_node(g, index, D3_NUMBERS(p.position), turn, D3_NUMBERS(p.scale));
    return index;
}

static void turn_pair(dvec3 *a, dvec3 *b, double angle) {
    dvec3 first = d3_add(d3_scale(*a, cos(angle)), d3_scale(*b, sin(angle)));
    *b = d3_sub(d3_scale(*b, cos(angle)), d3_scale(*a, sin(angle)));
    *a = first;
}

// Turns pairs of its axes until all are at right angles, which is Jacobi's way to the singular
// values. Gives the rotation that must come first to make up for it.
static affine square_up(affine *t) {
    affine v = affine_identity();
    dvec3 *axes[] = {&t->x, &t->y, &t->z}, *turned[] = {&v.x, &v.y, &v.z};
    for (int step = 0; step < 3 * JACOBI_SWEEPS; step++) {
        dvec3 *a = axes[step % 3], *b = axes[(step + 1) % 3];
        double skew = 2 * d3_dot(*a, *b);
        double angle = skew == 0 ? 0 : atan(skew / (d3_dot(*a, *a) - d3_dot(*b, *b))) / 2;
        turn_pair(a, b, angle);
        turn_pair(turned[step % 3], turned[(step + 1) % 3], angle);
    }
    return (affine){{v.x.x, v.y.x, v.z.x}, {v.x.y, v.y.y, v.z.y}, {v.x.z, v.y.z, v.z.z}, {0, 0, 0}};
}

uint32_t glb_add_placed_node(glb *g, uint32_t parent, const char *name, affine transform) {
    transform = affine_is_finite(transform) ? affine_thicken(transform) : (affine){0};
    pose p;
    if (!pose_decompose(transform, &p) || d3_length(p.shear) < LEAST_SHEAR)
        return add_unsheared_node(g, parent, name, transform);
    affine first = square_up(&transform);
    return add_unsheared_node(g, add_unsheared_node(g, parent, "shear", transform), name, first);
}
