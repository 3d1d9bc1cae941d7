// Changes to the keyframes of an object or a camera, at a draft's playhead. A key within half a
// frame of that counts as being there.
//
// Blocks of keys never change, so these put a new one in `*keys`, which the caller then sets.
#pragma once

#include "scene/edit/history.h"

// Gives the member a key with the value that it has in `record`.
bool keys_set(draft *d, keyframes **keys, const field *row, const void *record, failure *why);

// Makes a record, of a table's kind, look as `wanted` at the playhead: by a key for each member
// that has keys, and else by its value at `rest`. Without a playhead, a position takes its keys
// along.
bool keys_absorb(draft *d, keyframes **keys, const field *table, const void *wanted, void *rest,
                 failure *why);

typedef struct key_change {
    enum {
        KEYS_REMOVE,
        KEYS_MOVE, // in place of any that are there
        KEYS_INTERPOLATE
    } kind;
    double to;
    interpolation way;
} key_change;

// To all that are at the playhead.
bool keys_change(draft *d, keyframes **keys, key_change change, failure *why);
// The first of those, or NULL.
const keyframe *keys_find(const draft *d, const keyframes *keys);

// The object as it is at the playhead, or at rest without one; and the edit that changes that.
scene_object draft_object_now(const draft *d, uint32_t object);
bool edit_set_object_now(draft *d, uint32_t object, const scene_object *wanted, failure *why);

// All the keys of one member.
typedef struct key_track {
    keyframe model; // but for its time and value
    uint32_t count, width;
    double *times, *values;
} key_track;

// In place of those that it had. `object` is NO_INDEX for the camera.
bool edit_set_track(draft *d, uint32_t object, const key_track *track, failure *why);
