#include "scene/file/writer.h"

static void write_member(json_writer *w, const keyframe *key) {
    if (key->row->type != FIELD_SPECIAL) {
        write_field(w, key->row, (field_value){{key->value[0], key->value[1], key->value[2]}});
        return;
    }
    write_item(w, key->row->key);
    bool outer = write_open(w, '[', false);
    for (int i = 0; i < 4; i++)
        write_double(w, NULL, key->value[i]);
    write_close(w, ']', outer);
}

// The earliest of each track's next keys, or NULL.
static const keyframe *find_earliest(const keyframes *all, const uint32_t *next) {
    const keyframe *earliest = NULL;
    for (uint32_t track = 0; track < all->track_count; track++)
        if (next[track] < all->starts[track + 1] &&
            (!earliest || all->keys[next[track]].time < earliest->time))
            earliest = &all->keys[next[track]];
    return earliest;
}

// Keys of one time and interpolation share a line. A camera may have some from another projection.
void write_keyframes(json_writer *w, const keyframes *all, uint32_t variant) {
    if (!all)
        return;
    uint32_t next[MOST_KEY_TRACKS];
    for (uint32_t track = 0; track < all->track_count; track++)
        next[track] =
            all->starts[track + !field_applies(all->keys[all->starts[track]].row, variant)];
    write_item(w, "keys");
    bool outer = write_open(w, '[', true);
    for (const keyframe *first; (first = find_earliest(all, next));) {
        write_item(w, NULL);
        write_open(w, '{', false);
        write_field(w, &key_time_field, (field_value){{first->time}});
        for (uint32_t track = 0; track < all->track_count; track++) {
            const keyframe *key = &all->keys[next[track]];
            if (next[track] < all->starts[track + 1] && key->time == first->time &&
                key->way == first->way)
                write_member(w, &all->keys[next[track]++]);
        }
        if (first->way != INTERPOLATION_SMOOTH)
            write_word(w, "interpolation", interpolation_names[first->way]);
        write_close(w, '}', true);
    }
    write_close(w, ']', outer);
}
