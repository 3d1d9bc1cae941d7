// Morph targets and skins.
#include "scene/animate/deformer.h"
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

static void read_offsets(const gltf_primitive *primitive, gltf_value source, uint32_t target,
                         deformer *d) {
    for (uint32_t kind = 0; kind < d->counts.offsets; kind++) {
        gltf_accessor accessor = gltf_open_accessor(source, gltf_attribute_types[kind].name, 3, 4);
        vec4 *offsets = gltf_read_floats(&accessor, primitive->vertices, 4);
        for (size_t v = 0; v < primitive->vertices.count; v++) {
            vec3 offset = offsets ? v4_xyz(offsets[v]) : v3_all(0.0f);
            d->offsets[(v * d->counts.targets + target) * d->counts.offsets + kind] =
                v3_is_finite(offset) ? offset : v3_all(0.0f);
        }
        free(offsets);
    }
}

static void read_targets(const gltf_primitive *primitive, gltf_value weights, deformer *d) {
    gltf_value targets = gltf_array(primitive->source, "targets");
    d->counts.targets = gltf_count(targets);
    d->counts.offsets = 1;
    for (uint32_t t = 0; t < d->counts.targets; t++)
        for (uint32_t kind = GLTF_NORMAL; kind <= GLTF_TANGENT; kind++)
            if (json_object_get(gltf_element(targets, t).json, gltf_attribute_types[kind].name))
                d->counts.offsets = maxu(d->counts.offsets, kind + 1);
    d->rest_weights = gltf_allocate(targets, d->counts.targets, sizeof(float));
    d->offsets = gltf_allocate(targets, (size_t)primitive->vertices.count * d->counts.targets,
                               d->counts.offsets * sizeof(vec3));
    for (uint32_t t = 0; t < d->counts.targets && gltf_charge(targets, TARGET_COST); t++) {
        d->rest_weights[t] = (float)json_number_value(gltf_element(weights, t).json);
        read_offsets(primitive, gltf_element(targets, t), t, d);
    }
}

static void read_influence_set(const gltf_primitive *primitive, gltf_value skin, size_t set,
                               deformer *d) {
    const gltf_accessor *pair = &primitive->attributes[GLTF_JOINTS_0 + 2 * set];
    float *joints = gltf_read_floats(&pair[0], primitive->vertices, INFLUENCES_PER_SET);
    float *weights = gltf_read_floats(&pair[1], primitive->vertices, INFLUENCES_PER_SET);
    uint32_t joint_count = gltf_count(gltf_array(skin, "joints"));
    size_t count = (size_t)primitive->vertices.count * INFLUENCES_PER_SET;
    for (size_t i = 0; joints && weights && i < count && !skin.file->failed; i++) {
        bool is_known = joints[i] >= 0 && joints[i] < (float)joint_count;
        if (!isfinite(weights[i]))
            gltf_fail(pair[1].source, "a weight is not finite");
        else if (weights[i] != 0.0f && !is_known)
            gltf_fail(skin, "a vertex uses joint %.0f of %u", joints[i], joint_count);
        d->influences[i / INFLUENCES_PER_SET * d->counts.influences + set * INFLUENCES_PER_SET +
                      i % INFLUENCES_PER_SET] =
            (influence){is_known ? (uint32_t)joints[i] : 0, weights[i]};
    }
    free(joints);
    free(weights);
}

static void read_influences(const gltf_primitive *primitive, gltf_value skin, deformer *d) {
    const gltf_accessor *more = &primitive->attributes[GLTF_JOINTS_1];
    size_t sets = more[0].source.json && more[1].source.json ? INFLUENCE_SETS : 1;
    if (json_object_get(gltf_object(primitive->source, "attributes").json, "JOINTS_2"))
        gltf_warn(primitive->source, "only the first eight joints of each vertex move it");
    d->counts.influences = (uint32_t)sets * INFLUENCES_PER_SET;
    d->influences =
        gltf_allocate(skin, primitive->vertices.count, d->counts.influences * sizeof(influence));
    if (!d->influences)
        return;
    memset(d->influences, 0,
           (size_t)primitive->vertices.count * d->counts.influences * sizeof(influence));
    for (size_t set = 0; set < sets; set++)
        read_influence_set(primitive, skin, set, d);
    deformer_balance_weights(d, primitive->vertices.count);
}

// A model's many meshes each use a few joints of one skin, and only those need be posed. Returns
// for each of the skin's joints 1 + its new number, or 0.
static uint32_t *renumber_joints(gltf_value skin, uint32_t vertex_count, deformer *d) {
    uint32_t count = gltf_count(gltf_array(skin, "joints"));
    uint32_t *numbers = gltf_allocate(skin, count, sizeof *numbers);
    if (!numbers)
        return NULL;
    memset(numbers, 0, count * sizeof *numbers);
    for (size_t i = 0; i < (size_t)vertex_count * d->counts.influences; i++) {
        influence *by = &d->influences[i];
        if (by->weight != 0.0f && !numbers[by->joint])
            numbers[by->joint] = ++d->counts.joints;
        by->joint = by->weight != 0.0f ? numbers[by->joint] - 1 : 0;
    }
    return numbers;
}

static void read_joints(gltf_value skin, const uint32_t *numbers, deformer *d) {
    gltf_value joints = gltf_array(skin, "joints");
    gltf_accessor accessor = gltf_open_accessor(skin, "inverseBindMatrices", 16, 16);
    float *matrices = gltf_read_floats(&accessor, gltf_select_first(gltf_count(joints)), 16);
    d->joints = gltf_allocate(skin, d->counts.joints, sizeof *d->joints);
    d->rest_joints = gltf_allocate(skin, d->counts.joints, sizeof *d->rest_joints);
    for (uint32_t j = 0; j < gltf_count(joints) && !skin.file->failed; j++) {
        gltf_value node = gltf_resolve(gltf_element(joints, j), "nodes");
        if (!node.json || !numbers[j])
            continue;
        double matrix[16];
        for (size_t i = 0; i < 16; i++)
            matrix[i] = matrices ? matrices[16 * (size_t)j + i] : (double)(i % 5 == 0);
        affine unbind = gltf_matrix(matrix);
        affine at_rest = affine_multiply(skin.file->world[node.index], unbind);
        if (!affine_is_finite(at_rest))
            gltf_fail(skin, "the transform of joint %u is not finite", j);
        d->joints[numbers[j] - 1] = (rig_joint){{AFFINE_ROWS(unbind)}, .node = node.index};
        d->rest_joints[numbers[j] - 1] = joint_matrix_of(&(pose_matrix){AFFINE_ROWS(at_rest)});
    }
    free(matrices);
}

bool gltf_is_morphed(gltf_value node, gltf_value primitive) {
    return node.file->is_morphed[node.index] && gltf_count(gltf_array(primitive, "targets"));
}

void gltf_read_deformer(const gltf_primitive *primitive, gltf_value node, gltf_value weights,
                        mesh *geometry) {
    bool is_skinned = gltf_is_skinned(node, primitive->source);
    bool is_morphed = gltf_is_morphed(node, primitive->source);
    if ((!is_skinned && !is_morphed) ||
        !(geometry->deformer = gltf_allocate(node, 1, sizeof(deformer))))
        return;
    deformer *d = geometry->deformer;
    *d = (deformer){.counts.node = node.index};
    if (is_morphed)
        read_targets(primitive, weights, d);
    if (!is_skinned)
        return;
    gltf_value skin = gltf_follow(node, "skin", "skins");
    read_influences(primitive, skin, d);
    uint32_t *numbers = renumber_joints(skin, primitive->vertices.count, d);
    if (numbers)
        read_joints(skin, numbers, d);
    free(numbers);
}
