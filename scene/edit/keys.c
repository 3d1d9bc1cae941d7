#include "scene/edit/keys.h"

#include "scene/file/schema.h"
#include "scene/space/decompose.h"

static bool is_at(const draft *d, const keyframe *key, double seconds) {
    return fabs(key->time - seconds) * d->scene.settings.fps < 0.5;
}

static bool keep(draft *d, key_list *list, bool is_whole, keyframes **keys, failure *why) {
    bool ok = is_whole ? scene_keep_keys(&d->scene, list, keys, why) : FAIL_OUT_OF_MEMORY(why);
    ARRAY_FREE(*list);
    return ok;
}

// An object that turns by quaternions goes on doing so.
static keyframe key_of(const keyframes *all, const field *row, const void *record) {
    field_value value = field_get(row, record);
    keyframe key = {row, .value = {value.numbers[0], value.numbers[1], value.numbers[2]}};
    if (strcmp(row->key, "rotation") == 0 && keyframes_have(all, "quaternion")) {
        key.row = keyed_field(object_fields, TYPE_GROUP, "quaternion");
        rotation_quaternion(d3(value.numbers[0], value.numbers[1], value.numbers[2]), key.value);
    }
    return key;
}

bool keys_set(draft *d, keyframes **keys, const field *row, const void *record, failure *why) {
    keyframe added = key_of(*keys, row, record);
    added.time = d->playhead;
    key_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < keyframes_count(*keys); i++) {
        const keyframe *key = &(*keys)->keys[i];
        bool is_replaced = key->row == added.row && is_at(d, key, added.time);
        if (is_replaced || (key->row == added.row && key->time < added.time))
            added.way = key->way;
        ok = is_replaced || ARRAY_PUSH(list, *key);
    }
    return keep(d, &list, ok && ARRAY_PUSH(list, added), keys, why);
}

static bool shift_path(draft *d, keyframes **keys, const field *row, const void *from,
                       const void *to, failure *why) {
    field_value old = field_get(row, from), new = field_get(row, to);
    key_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < keyframes_count(*keys); i++) {
        keyframe key = (*keys)->keys[i];
        for (int axis = 0; key.row == row && axis < 3; axis++)
            key.value[axis] += new.numbers[axis] - old.numbers[axis];
        ok = ARRAY_PUSH(list, key);
    }
    return keep(d, &list, ok, keys, why);
}

static bool absorb_member(draft *d, keyframes **keys, const field *row, const void *wanted,
                          void *rest, failure *why) {
    bool has_keys = keyframes_have(*keys, key_of(*keys, row, wanted).row->key);
    if (has_keys && d->has_playhead)
        return keys_set(d, keys, row, wanted, why);
    bool shifts = has_keys && strcmp(row->key, "position") == 0;
    if (shifts && !shift_path(d, keys, row, rest, wanted, why))
        return false;
    d->was_overruled |= has_keys && !shifts;
    field_set(row, rest, field_get(row, wanted));
    return true;
}

bool keys_absorb(draft *d, keyframes **keys, const field *table, const void *wanted, void *rest,
                 failure *why) {
    union {
        scene_object object;
        camera view;
    } now;
    memcpy(&now, rest, table == camera_fields ? sizeof now.view : sizeof now.object);
    keyframes_apply(d->has_playhead ? *keys : NULL, d->playhead, &now);
    for (const field *row = table; row->key; row++)
        if (row->type != FIELD_SPECIAL && field_differs(row, &now, wanted) &&
            !absorb_member(d, keys, row, wanted, rest, why))
            return false;
    return true;
}

bool keys_change(draft *d, keyframes **keys, key_change change, failure *why) {
    key_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < keyframes_count(*keys); i++) {
        keyframe key = (*keys)->keys[i];
        bool is_chosen = is_at(d, &key, d->playhead);
        if (is_chosen ? change.kind == KEYS_REMOVE
                      : change.kind == KEYS_MOVE && is_at(d, &key, change.to))
            continue;
        if (is_chosen && change.kind == KEYS_MOVE)
            key.time += change.to - d->playhead;
        if (is_chosen && change.kind == KEYS_INTERPOLATE)
            key.way = change.way;
        ok = ARRAY_PUSH(list, key);
    }
    return keep(d, &list, ok, keys, why);
}

const keyframe *keys_find(const draft *d, const keyframes *keys) {
    for (uint32_t i = 0; d->has_playhead && i < keyframes_count(keys); i++)
        if (is_at(d, &keys->keys[i], d->playhead))
            return &keys->keys[i];
    return NULL;
}

scene_object draft_object_now(const draft *d, uint32_t object) {
    scene_object now = d->scene.objects.items[object];
    keyframes_apply(d->has_playhead ? now.keys : NULL, d->playhead, &now);
    return now;
}

bool edit_set_object_now(draft *d, uint32_t object, const scene_object *wanted, failure *why) {
    scene_object changed = d->scene.objects.items[object];
    changed.size = wanted->size; // which has no row
    return keys_absorb(d, &changed.keys, object_fields, wanted, &changed, why) &&
           edit_set_object(d, object, &changed, why);
}

static bool check_key(const keyframe *key, failure *why) {
    if (!field_check(&key_time_field, (field_value){{key->time}}, why))
        return FAIL_IN(why, "its time");
    return key->row->type == FIELD_SPECIAL
               ? pose_turn_to_quaternion(key->value, &(pose){0}, why)
               : field_check(key->row, (field_value){{key->value[0], key->value[1], key->value[2]}},
                             why);
}

static bool is_turn(const field *row) {
    return row->type == FIELD_SPECIAL || strcmp(row->key, "rotation") == 0;
}

static bool replace_track(draft *d, keyframes **keys, const key_track *track, failure *why) {
    const field *row = track->model.row;
    key_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < keyframes_count(*keys); i++)
        if ((*keys)->keys[i].row != row && !(is_turn((*keys)->keys[i].row) && is_turn(row)))
            ok = ARRAY_PUSH(list, (*keys)->keys[i]);
    for (uint32_t i = 0; ok && i < track->count; i++) {
        keyframe key = track->model;
        key.time = track->times[i];
        memcpy(key.value, track->values + (size_t)i * track->width, track->width * sizeof(double));
        if (!check_key(&key, why)) {
            ARRAY_FREE(list);
            return FAIL_IN(why, "%s[%u]", row->key, i);
        }
        ok = ARRAY_PUSH(list, key);
    }
    return keep(d, &list, ok, keys, why);
}

bool edit_set_track(draft *d, uint32_t object, const key_track *track, failure *why) {
    if (object == NO_INDEX) {
        camera_motion motion = d->scene.camera_motion;
        return replace_track(d, &motion.keys, track, why) && edit_set_camera_motion(d, motion, why);
    }
    scene_object changed = d->scene.objects.items[object];
    return replace_track(d, &changed.keys, track, why) && edit_set_object(d, object, &changed, why);
}
