// Where a clip puts a model's nodes, as glTF specifies it.
#pragma once

#include "device/data/rig.h"
#include "device/math/search.h"

typedef struct rig_view {
    const rig_node *nodes;
    const rig_track *tracks;
    const float *numbers;
} rig_view;

// NULL if the clip has none.
DEVICE_FN const rig_track *find_track(const rig_view *rig, clip_cue cue, uint32_t node,
                                      node_part part) {
    uint32_t target = node * NODE_PART_COUNT + part;
    if (!cue.track_count)
        return NULL;
    const rig_track *first = rig->tracks + cue.first_track;
    const rig_track *found =
        first + last_at_most(&first->target, sizeof *first, cue.track_count, target);
    return found->target == target ? found : NULL;
}

// Before the first key and after the last, both ends are that key.
typedef struct track_span {
    const float *from, *to;
    double share, seconds; // of the way between them; and from one to the other
} track_span;

DEVICE_FN track_span find_span(const rig_view *rig, const rig_track *track, double seconds) {
    const float *times = rig->numbers + track->times;
    uint32_t key = 0;
    // Times are floats, and a step at 0.1 must have been taken at 0.1.
    for (uint32_t count = track->key_count; count > 1; count -= count / 2)
        key += times[key + count / 2] <= (float)seconds ? count / 2 : 0;
    bool has_slopes = track->interpolation == INTERPOLATION_SMOOTH;
    size_t stride = (size_t)track->width * (has_slopes ? 3 : 1);
    const float *from =
        rig->numbers + track->values + key * stride + (has_slopes ? track->width : 0);
    track_span span = {from, from, 0.0, 0.0};
    if (key + 1 < track->key_count && seconds > times[key] &&
        track->interpolation != INTERPOLATION_STEP) {
        span.to = from + stride;
        span.seconds = (double)times[key + 1] - times[key];
        span.share = (seconds - times[key]) / span.seconds;
    }
    return span;
}

DEVICE_FN double span_value(const rig_track *track, track_span span, uint32_t index) {
    double from = span.from[index], to = span.to[index];
    if (track->interpolation != INTERPOLATION_SMOOTH)
        return from + span.share * (to - from);
    return hermite(from, span.seconds * span.from[track->width + index], to,
                   span.seconds * (span.to - track->width)[index], span.share);
}

// Leaves `values` alone, and is false, if the clip has no such track.
DEVICE_FN bool sample_node(const rig_view *rig, clip_cue cue, uint32_t node, node_part part,
                           double *values) {
    const rig_track *track = find_track(rig, cue, node, part);
    if (!track)
        return false;
    track_span span = find_span(rig, track, cue.seconds);
    if (part == NODE_ROTATION && track->interpolation == INTERPOLATION_LINEAR) {
        double from[4] = {span.from[0], span.from[1], span.from[2], span.from[3]};
        double to[4] = {span.to[0], span.to[1], span.to[2], span.to[3]};
        blend_quaternions(from, to, span.share, values);
        return true;
    }
    UNROLL
    for (uint32_t i = 0; i < (part == NODE_ROTATION ? 4u : 3u); i++)
        values[i] = span_value(track, span, i);
    return true;
}

DEVICE_FN pose_matrix node_to_parent(const rig_view *rig, clip_cue cue, uint32_t index) {
    rig_node node = rig->nodes[index];
    bool moves = sample_node(rig, cue, index, NODE_TRANSLATION, node.translation);
    moves |= sample_node(rig, cue, index, NODE_ROTATION, node.rotation);
    moves |= sample_node(rig, cue, index, NODE_SCALE, node.scale);
    const double *turn = node.rotation;
    if (fabs(turn[0]) + fabs(turn[1]) + fabs(turn[2]) + fabs(turn[3]) < 1e-30)
        node.rotation[3] = 1.0;
    return moves ? pose_of_parts(node.translation, node.rotation, node.scale) : node.rest;
}

// Takes a transform into a node's space on into the model's. Each caller climbs the tree alone, so
// nodes need no order and no memory.
DEVICE_FN pose_matrix rig_carry(const rig_view *rig, clip_cue cue, uint32_t node,
                                pose_matrix carried) {
    for (; node != NO_INDEX; node = rig->nodes[node].parent) {
        pose_matrix step = node_to_parent(rig, cue, node);
        carried = pose_after(&step, carried.rows);
    }
    return carried;
}

DEVICE_FN joint_matrix joint_matrix_of(const pose_matrix *pose) {
    joint_matrix rounded = {pose_axes(pose), pose_axis(pose, 3)};
    return rounded;
}

DEVICE_FN joint_matrix joint_at(const rig_view *rig, clip_cue cue, const rig_joint *joint) {
    pose_matrix placed = rig_carry(rig, cue, joint->node, joint->unbind);
    return joint_matrix_of(&placed);
}

DEVICE_FN float weight_at(const rig_view *rig, clip_cue cue, uint32_t node, uint32_t target,
                          float at_rest) {
    const rig_track *track = find_track(rig, cue, node, NODE_WEIGHTS);
    return track && target < track->width
               ? (float)span_value(track, find_span(rig, track, cue.seconds), target)
               : at_rest;
}
