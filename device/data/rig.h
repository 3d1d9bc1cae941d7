// A model's node tree, the tracks that move it, and what they do to its vertices. The host and the
// device read the same records, with math/rig.h and math/deform.h.
#pragma once

#include "device/data/material.h"
#include "device/math/pose_matrix.h"

// A track replaces one of the three parts. A node that has none in a clip stays at `rest`.
typedef struct rig_node {
    pose_matrix rest; // into its parent's space
    double translation[3], rotation[4], scale[3];
    uint32_t parent; // NO_INDEX for a root
    uint32_t unused;
} rig_node;

typedef enum node_part {
    NODE_TRANSLATION,
    NODE_ROTATION,
    NODE_SCALE,
    NODE_WEIGHTS, // of its mesh's morph targets
    NODE_PART_COUNT
} node_part;

typedef enum interpolation {
    INTERPOLATION_SMOOTH,
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP
} interpolation;

// Its times and values lie among the rig's numbers. A smooth one has three values for each key: the
// slope before it, the value itself, and the slope after.
typedef struct rig_track {
    uint32_t target; // node * NODE_PART_COUNT + its part; a clip's tracks are sorted by this
    uint32_t interpolation;
    uint32_t key_count, width;
    uint32_t times, values;
} rig_track;

// A moment of a clip.
typedef struct clip_cue {
    uint32_t first_track, track_count;
    double seconds;
} clip_cue;

typedef struct rig_joint {
    pose_matrix unbind; // from the mesh as it was bound, to the node's space
    uint32_t node;
    uint32_t unused;
} rig_joint;

// From the mesh as it was bound, to the model's space.
typedef struct ALIGNED(16) joint_matrix {
    mat3 axes;
    vec3 position;
} joint_matrix;

// A vertex's weights add up to 1, or are all 0.
typedef struct ALIGNED(8) influence {
    uint32_t joint;
    float weight;
} influence;

typedef struct deform_counts {
    uint32_t joints, targets;
    uint32_t influences; // of each vertex
    uint32_t offsets;    // of each vertex and target: to the position, then the normal and tangent
    uint32_t node;       // whose track gives the targets' weights
} deform_counts;
