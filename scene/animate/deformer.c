#include "scene/animate/deformer.h"

void deformer_list_arrays(deformer *d, uint32_t vertex_count,
                          deformer_array arrays[DEFORMER_ARRAY_COUNT]) {
    deform_counts counts = d->counts;
    const deformer_array all[] = {
        {(void **)&d->joints, sizeof(rig_joint), counts.joints},
        {(void **)&d->rest_joints, sizeof(joint_matrix), counts.joints},
        {(void **)&d->rest_weights, sizeof(float), counts.targets},
        {(void **)&d->influences, counts.influences * sizeof(influence), vertex_count},
        {(void **)&d->offsets, sizeof(vec3) * counts.targets * counts.offsets, vertex_count},
        {(void **)&d->positions, sizeof(vec3), vertex_count},
        {(void **)&d->normals, sizeof(vec3), vertex_count},
        {(void **)&d->tangents, sizeof(vec4), vertex_count}};
    static_assert(COUNT_OF(all) == DEFORMER_ARRAY_COUNT, "each is listed");
    memcpy(arrays, all, sizeof all);
}

void deformer_free(deformer *d) {
    deformer_array arrays[DEFORMER_ARRAY_COUNT];
    if (!d)
        return;
    deformer_list_arrays(d, 0, arrays);
    for (size_t i = 0; i < DEFORMER_ARRAY_COUNT; i++)
        free(*arrays[i].items);
    free(d);
}

void deformer_balance_weights(deformer *d, uint32_t vertex_count) {
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        influence *own = d->influences + vertex * d->counts.influences;
        double total = 0;
        for (uint32_t i = 0; i < d->counts.influences; i++)
            total += own[i].weight;
        for (uint32_t i = 0; i < d->counts.influences; i++)
            own[i].weight = total == 0 ? 0.0f : (float)(own[i].weight / total);
    }
}

deform_view deformer_at_rest(const deformer *d) {
    return (deform_view){d->counts,     d->positions, d->normals,     d->tangents,
                         d->influences, d->offsets,   d->rest_joints, d->rest_weights};
}

bool stance_find(const deformer *d, const rig *r, clip_cue cue, stance *found) {
    *found =
        (stance){deformer_at_rest(d), calloc((size_t)d->counts.joints + 1, sizeof(joint_matrix)),
                 calloc((size_t)d->counts.targets + 1, sizeof(float))};
    if (!found->joints || !found->weights)
        return false;
    rig_view view = rig_get_view(r);
    for (uint32_t i = 0; i < d->counts.joints; i++)
        found->joints[i] = joint_at(&view, cue, &d->joints[i]);
    for (uint32_t i = 0; i < d->counts.targets; i++)
        found->weights[i] = weight_at(&view, cue, d->counts.node, i, d->rest_weights[i]);
    found->view.joints = found->joints;
    found->view.weights = found->weights;
    return true;
}

void stance_free(stance *found) {
    free(found->joints);
    free(found->weights);
}
