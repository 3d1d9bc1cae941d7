#include "scene/animate/keys.h"

#include "scene/space/decompose.h"

const char *const interpolation_names[] = {"smooth", "linear", "step", NULL};

static bool is_quaternion(const keyframe *key) {
    return key->row->type == FIELD_SPECIAL;
}

static int compare_keys(const void *a, const void *b) {
    const keyframe *left = a, *right = b;
    if (left->row != right->row)
        return left->row < right->row ? -1 : 1;
    return (left->time > right->time) - (left->time < right->time);
}

// One that is of unit length but for rounding keeps its digits.
static void normalize_quaternion(double q[4]) {
    double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    for (int i = 0; fabs(length - 1) > 1e-12 && i < 4; i++)
        q[i] /= length;
}

// A quaternion and its negative are one turn. Each takes the sign that is nearer the one before.
static void align_quaternion(keyframe *key, const keyframe *before) {
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += key->value[i] * before->value[i];
    for (int i = 0; cosine < 0 && i < 4; i++)
        key->value[i] = 0 - key->value[i];
}

bool keyframes_make(key_list *list, keyframes **made, failure *why) {
    keyframe *keys = list->items;
    keyframes head = {0};
    qsort(keys, list->count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < list->count; i++) {
        if (is_quaternion(&keys[i]))
            normalize_quaternion(keys[i].value);
        if (i == 0 || keys[i].row != keys[i - 1].row)
            head.starts[head.track_count++] = i;
        else if (keys[i].time == keys[i - 1].time)
            return FAIL(why, STATUS_USAGE, "\"%s\" has two keys at the time %g", keys[i].row->key,
                        keys[i].time);
        else if (is_quaternion(&keys[i]))
            align_quaternion(&keys[i], &keys[i - 1]);
    }
    head.starts[head.track_count] = list->count;
    if (!(*made = malloc(sizeof head + list->count * sizeof *keys)))
        return FAIL_OUT_OF_MEMORY(why);
    **made = head;
    memcpy((*made)->keys, keys, list->count * sizeof *keys);
    return true;
}

static double slope_between(const keyframe *from, int index) {
    return (from[1].value[index] - from->value[index]) / (from[1].time - from->time);
}

// That of the parabola through a key and its neighbours, cut back so that the curve never passes
// beyond either (Fritsch and Carlson 1980). So two equal keys hold still, and ranges are kept.
static double slope_at(const keyframe *keys, uint32_t count, uint32_t key, int index) {
    if (key == 0 || key + 1 == count)
        return slope_between(&keys[key == 0 ? 0 : key - 1], index);
    double before = slope_between(&keys[key - 1], index), after = slope_between(&keys[key], index);
    double share =
        (keys[key].time - keys[key - 1].time) / (keys[key + 1].time - keys[key - 1].time);
    double slope = before + share * (after - before);
    return before * after > 0
               ? copysign(fmin(fabs(slope), 3 * fmin(fabs(before), fabs(after))), slope)
               : 0;
}

static void sample_track(const keyframe *keys, uint32_t count, double seconds, double value[4]) {
    uint32_t key = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        key += keys[key + left / 2].time <= seconds ? left / 2 : 0;
    const keyframe *from = &keys[key], *to = from + 1;
    memcpy(value, from->value, sizeof from->value);
    if (key + 1 == count || seconds <= from->time || from->way == INTERPOLATION_STEP)
        return;
    double span = to->time - from->time, share = (seconds - from->time) / span;
    bool is_straight = from->way == INTERPOLATION_LINEAR || count == 2;
    if (is_straight && is_quaternion(from)) {
        blend_quaternions(from->value, to->value, share, value);
        return;
    }
    for (int i = 0; i < 4; i++)
        value[i] = is_straight
                       ? from->value[i] + share * (to->value[i] - from->value[i])
                       : hermite(from->value[i], span * slope_at(keys, count, key, i), to->value[i],
                                 span * slope_at(keys, count, key + 1, i), share);
}

void keyframes_apply(const keyframes *all, double seconds, void *record) {
    for (uint32_t track = 0; all && track < all->track_count; track++) {
        const keyframe *keys = all->keys + all->starts[track];
        double value[4];
        failure impossible; // neighbouring keys lie on one side
        sample_track(keys, all->starts[track + 1] - all->starts[track], seconds, value);
        if (is_quaternion(keys))
            pose_turn_to_quaternion(value, (pose *)((char *)record + keys->row->offset),
                                    &impossible);
        else
            field_set(keys->row, record, (field_value){{value[0], value[1], value[2]}});
    }
}

bool keyframes_have(const keyframes *all, const char *member) {
    for (uint32_t track = 0; all && track < all->track_count; track++)
        if (strcmp(all->keys[all->starts[track]].row->key, member) == 0)
            return true;
    return false;
}

void keyframes_rescale(keyframes *all, const char *member, const double offset[3], double factor) {
    for (uint32_t i = 0; i < keyframes_count(all); i++) {
        keyframe *key = &all->keys[i];
        for (size_t c = 0; strcmp(key->row->key, member) == 0 && c < field_width(key->row); c++)
            key->value[c] = (key->value[c] + (offset ? offset[c] : 0)) * factor;
    }
}
