// A mesh's skin and morph targets. The mesh's own vertices are its pose at rest.
#pragma once

#include "device/math/deform.h"
#include "scene/animate/rig.h"

// It owns its arrays, which are those of a deform_view. Those that it has no use for are NULL.
typedef struct deformer {
    deform_counts counts;
    rig_joint *joints;
    joint_matrix *rest_joints;
    float *rest_weights;
    influence *influences;
    vec3 *offsets;
    vec3 *positions, *normals; // as they were bound
    vec4 *tangents;
} deformer;

typedef struct deformer_array {
    void **items;
    size_t bytes_each, count;
} deformer_array;

enum {
    DEFORMER_ARRAY_COUNT = 8,
    FIRST_VERTEX_ARRAY = 3 // from here on, they have an item for each vertex
};

// In the order of the struct.
void deformer_list_arrays(deformer *d, uint32_t vertex_count,
                          deformer_array arrays[DEFORMER_ARRAY_COUNT]);
// Takes NULL too.
void deformer_free(deformer *d);
// Makes each vertex's weights add up to 1.
void deformer_balance_weights(deformer *d, uint32_t vertex_count);

deform_view deformer_at_rest(const deformer *d);

// One pose of a mesh, for deform_vertex().
typedef struct stance {
    deform_view view;
    joint_matrix *joints;
    float *weights;
} stance;

// False when out of memory. Free it in any case.
bool stance_find(const deformer *d, const rig *r, clip_cue cue, stance *found);
void stance_free(stance *found);
