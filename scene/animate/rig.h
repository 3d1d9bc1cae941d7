// A model's node tree and its clips, and how an object plays one of those.
#pragma once

#include "device/data/failure.h"
#include "device/math/rig.h"
#include "scene/space/transform.h"
#include "scene/util/array.h"

typedef struct rig_clip {
    char *name; // NULL if the file gives none
    uint32_t first_track, track_count;
    double seconds; // of its last key
} rig_clip;

// How a part or a camera rides on the tree.
typedef struct mount {
    uint32_t node; // the nearest above it that some clip moves, or NO_INDEX
    affine within; // into the space of that node, or of the model
} mount;

// Empty in a model that has no clips.
typedef struct rig {
    ARRAY(rig_node) nodes;
    ARRAY(rig_track) tracks;
    ARRAY(float) numbers;
    ARRAY(rig_clip) clips;
    ARRAY(mount) mounts; // of each of the model's parts
} rig;

// The clip's own time is (the scene's - start) * speed.
typedef struct playback {
    uint32_t clip; // one that the model lacks, such as NO_INDEX, leaves it at rest
    bool loops;    // else it holds its first pose before, and its last after
    double start, speed;
} playback;

static inline bool playbacks_equal(playback a, playback b) {
    return a.clip == b.clip && a.loops == b.loops && a.start == b.start && a.speed == b.speed;
}

void rig_free(rig *r);

// For readers: a node whose file gives only its matrix.
rig_node rig_node_of(affine rest, uint32_t parent);
// Makes a clip of the tracks that were added since the last, and takes over `name`. Of two tracks
// with one target, one plays. False when out of memory.
bool rig_end_clip(rig *r, char *name);
// The most nodes between a root and a leaf, counted up to `most` + 1.
uint32_t rig_depth(const rig *r, uint32_t most);
// Moves a mount up past the nodes that no clip moves. `is_moved` has a value for each node.
mount rig_settle(const rig *r, const bool *is_moved, mount given);

// By name, or else by number. Fails with STATUS_USAGE and the cause alone.
bool rig_find_clip(const rig *r, const char *name, uint32_t *index, failure *why);

static inline rig_view rig_get_view(const rig *r) {
    return (rig_view){r->nodes.items, r->tracks.items, r->numbers.items};
}

clip_cue playback_cue(const rig *r, playback play, double seconds);
// Into the model's space.
affine mount_transform(const rig *r, clip_cue cue, mount riding);
