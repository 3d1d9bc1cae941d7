// Keyframes: values that members of an object or a camera take at given times.
#pragma once

#include "device/data/rig.h"
#include "scene/field.h"
#include "scene/util/array.h"

typedef struct keyframe {
    const field *row; // the member. A FIELD_SPECIAL one is a pose's rotation, as a unit quaternion
    double time;
    double value[4];
    interpolation way; // on to the next key
} keyframe;

typedef ARRAY(keyframe) key_list;

enum {
    MOST_KEY_TRACKS = 9
};

// One block, which nothing changes once its scene is open. A track is the keys of one member, in
// the order of their times; tracks are in the order of their rows.
typedef struct keyframes {
    bool is_used; // scratch, for scene_release_unused_keys()
    uint32_t track_count;
    uint32_t starts[MOST_KEY_TRACKS + 1];
    keyframe keys[];
} keyframes;

extern const char *const interpolation_names[];

// For the caller to free. Sorts the list, which must not be empty. Fails with STATUS_USAGE if a
// member has two keys at one time.
bool keyframes_make(key_list *list, keyframes **made, failure *why);

// These take NULL for no keys.
static inline uint32_t keyframes_count(const keyframes *all) {
    return all ? all->starts[all->track_count] : 0;
}

// Sets the members that have keys. Before its first and after its last, a member holds that value.
void keyframes_apply(const keyframes *all, double seconds, void *record);
bool keyframes_have(const keyframes *all, const char *member);
// Makes each of a member's values into (value + offset) * factor.
void keyframes_rescale(keyframes *all, const char *member, const double offset[3], double factor);
