// Morph targets and skins, frozen in the pose that the file's nodes and weights give.
#include "scene/formats/gltf/mesh.h"

enum {
    INFLUENCE_SETS = 2, // of four joints each
    INFLUENCES_PER_SET = 4,
    // Targets cost time, however few vertices they move; they are charged as this many bytes.
    IDLE_TARGET_COST = 16,
    TARGET_COST = 1024
};

void gltf_apply_morphs(const gltf_primitive *primitive, gltf_value weights, int attribute,
                       float *values) {
    gltf_value targets = gltf_array(primitive->source, "targets");
    gltf_attribute_type type = gltf_attribute_types[attribute];
    uint32_t count = minu(gltf_count(targets), gltf_count(weights));
    for (uint32_t t = 0; t < count && !targets.file->failed; t++) {
        float weight = (float)json_number_value(gltf_element(weights, t).json);
        gltf_charge(targets, weight == 0.0f ? IDLE_TARGET_COST : TARGET_COST);
        if (weight == 0.0f)
            continue;
        gltf_accessor target =
            gltf_open_accessor(gltf_element(targets, t), type.name, type.least_width, type.width);
        float *offsets = gltf_read_floats(&target, primitive->vertices, target.width);
        for (size_t v = 0; offsets && v < primitive->vertices.count; v++)
            for (uint32_t c = 0; c < target.width; c++)
                values[v * type.width + c] += weight * offsets[v * target.width + c];
        free(offsets);
    }
}

bool gltf_is_skinned(gltf_value node, gltf_value primitive) {
    const json_t *attributes = gltf_object(primitive, "attributes").json;
    return gltf_follow(node, "skin", "skins").json && json_object_get(attributes, "JOINTS_0") &&
           json_object_get(attributes, "WEIGHTS_0");
}

typedef struct skinning {
    gltf_value skin;
    uint32_t joint_count;
    affine *joint_transforms; // from the mesh as it was bound, to the model's space
    float *joints[INFLUENCE_SETS], *weights[INFLUENCE_SETS];
} skinning;

static void find_joint_transforms(skinning *s) {
    gltf_value joints = gltf_array(s->skin, "joints");
    s->joint_count = gltf_count(joints);
    gltf_accessor accessor = gltf_open_accessor(s->skin, "inverseBindMatrices", 16, 16);
    float *unbind = gltf_read_floats(&accessor, gltf_select_first(s->joint_count), 16);
    s->joint_transforms = gltf_allocate(s->skin, s->joint_count, sizeof(affine));
    for (uint32_t j = 0; s->joint_transforms && j < s->joint_count; j++) {
        gltf_value node = gltf_resolve(gltf_element(joints, j), "nodes");
        if (!node.json)
            break;
        double matrix[16];
        for (size_t i = 0; i < 16; i++)
            matrix[i] = unbind ? unbind[16 * (size_t)j + i] : (double)(i % 5 == 0);
        s->joint_transforms[j] =
            affine_multiply(s->skin.file->world[node.index], gltf_matrix(matrix));
    }
    free(unbind);
}

static affine add_weighted(affine sum, affine term, double weight) {
    return (affine){
        d3_add(sum.x, d3_scale(term.x, weight)), d3_add(sum.y, d3_scale(term.y, weight)),
        d3_add(sum.z, d3_scale(term.z, weight)), d3_add(sum.origin, d3_scale(term.origin, weight))};
}

static affine blend_joints(const skinning *s, size_t vertex) {
    const affine zero = {0};
    affine sum = zero;
    double total = 0;
    for (int set = 0; set < INFLUENCE_SETS && s->joints[set] && s->weights[set]; set++) {
        for (size_t i = vertex * INFLUENCES_PER_SET; i < (vertex + 1) * INFLUENCES_PER_SET; i++) {
            double joint = s->joints[set][i], weight = s->weights[set][i];
            if (weight == 0)
                continue;
            if (!(joint >= 0 && joint < s->joint_count)) {
                gltf_fail(s->skin, "a vertex uses joint %.0f of %u", joint, s->joint_count);
                return zero;
            }
            sum = add_weighted(sum, s->joint_transforms[(uint32_t)joint], weight);
            total += weight;
        }
    }
    return total == 0 ? affine_identity() : add_weighted(zero, sum, 1 / total);
}

static vec3 turn_direction(affine transform, vec3 direction) {
    dvec3 turned = affine_vector(transform, d3_from_float(direction));
    return v3_normalize_or(d3_to_float(turned), v3_all(0.0f));
}

// Returns whether the transform mirrors.
static bool move_vertex(mesh *geometry, size_t v, affine t) {
    geometry->positions[v] = d3_to_float(affine_point(t, d3_from_float(geometry->positions[v])));
    float side = affine_determinant(t) < 0 ? -1.0f : 1.0f;
    if (geometry->normals) {
        affine cofactors = {
            .x = d3_cross(t.y, t.z), .y = d3_cross(t.z, t.x), .z = d3_cross(t.x, t.y)};
        geometry->normals[v] = turn_direction(cofactors, v3_scale(geometry->normals[v], side));
    }
    if (geometry->tangents) {
        vec3 along = turn_direction(t, v4_xyz(geometry->tangents[v]));
        geometry->tangents[v] = v4(along.x, along.y, along.z, geometry->tangents[v].w * side);
    }
    return side < 0;
}

void gltf_apply_skin(const gltf_primitive *primitive, gltf_value skin, mesh *geometry) {
    skinning s = {.skin = skin};
    find_joint_transforms(&s);
    for (size_t set = 0; set < INFLUENCE_SETS; set++) {
        const gltf_accessor *pair = &primitive->attributes[GLTF_JOINTS_0 + 2 * set];
        s.joints[set] = gltf_read_floats(&pair[0], primitive->vertices, INFLUENCES_PER_SET);
        s.weights[set] = gltf_read_floats(&pair[1], primitive->vertices, INFLUENCES_PER_SET);
    }
    if (json_object_get(gltf_object(primitive->source, "attributes").json, "JOINTS_2"))
        gltf_warn(primitive->source, "only the first eight joints of each vertex move it");

    uint32_t mirrored = 0;
    for (size_t v = 0; v < geometry->vertex_count && !skin.file->failed; v++)
        mirrored += move_vertex(geometry, v, blend_joints(&s, v));
    // The mirror is now in the vertices, where the renderer cannot see it.
    for (size_t t = 0; mirrored > geometry->vertex_count / 2 && t < geometry->triangle_count; t++) {
        uint32_t *corners = geometry->indices + 3 * t, first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    for (int set = 0; set < INFLUENCE_SETS; set++) {
        free(s.joints[set]);
        free(s.weights[set]);
    }
    free(s.joint_transforms);
}
