// Clips and keyframes.
#include "render/api/handles.h"
#include "scene/file/schema.h"
#include "scene/space/decompose.h"
#include "scene/util/text.h"

raysmith_clip raysmith_mesh_clip(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t index) {
    failure why;
    uint32_t found;
    const rig *r =
        find_mesh(scene, mesh, &found, &why) ? scene->draft.scene.models.items[found].rig : NULL;
    if (!r || index >= r->clips.count)
        return (raysmith_clip){0};
    const rig_clip *listed = &r->clips.items[index];
    return (raysmith_clip){listed->name ? listed->name : "", listed->seconds};
}

static bool play(draft *d, uint32_t index, const raysmith_playback *given, failure *why) {
    scene_object object = d->scene.objects.items[index];
    if (object.kind != OBJECT_MODEL)
        return FAIL(why, STATUS_USAGE, "object %u is not a mesh", object.id);
    object.play =
        given ? (playback){0, given->loop, given->start, given->speed != 0 ? given->speed : 1}
              : (playback){NO_INDEX, .speed = 1};
    if (given && !rig_find_clip(d->scene.models.items[object.model].rig,
                                given->clip ? given->clip : "0", &object.play.clip, why))
        return FAIL_IN(why, "object %u", object.id);
    for (const char *const *key = (const char *[]){"clip_start", "clip_speed", NULL}; *key; key++) {
        const field *row = field_named(object_fields, *key);
        if (!field_check(row, field_get(row, &object), why))
            return FAIL_IN(why, "%s", *key + strlen("clip_"));
    }
    return edit_set_object(d, index, &object, why);
}

raysmith_status raysmith_object_play(raysmith_scene *scene, raysmith_object object,
                                     const raysmith_playback *playback, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok =
        find_object(scene, object, &index, &why) && play(&scene->draft, index, playback, &why);
    return conclude_edit(scene, ok, &why, error);
}

typedef struct track_change {
    keyframe model; // but for its time and value
    uint32_t count, width;
    double *times, *values;
} track_change;

static bool find_row(const field *table, uint32_t variant, const char *member, track_change *change,
                     failure *why) {
    const char *const *members =
        table == camera_fields ? keyed_camera_members : keyed_object_members;
    const field *row = change->model.row = keyed_field(table, variant, member);
    if (row)
        change->width = row->type == FIELD_SPECIAL ? 4 : (uint32_t)field_width(row);
    return row || (word_index(members, member) < 0
                       ? fail_unknown_word(why, STATUS_USAGE, "member", member, members)
                       : FAIL(why, STATUS_USAGE, "it has no \"%s\"", member));
}

static bool fetch_track(raysmith_scene *scene, const raysmith_array *times,
                        const raysmith_array *values, void *stream, track_change *change,
                        failure *why) {
    array_rule rule = {change->model.row->key, .width = change->width > 1 ? change->width : 0};
    caller_array given_times, given_values;
    return GIVEN(values, why) &&
           array_take_list(times, (array_rule){.name = "times"}, &given_times, &change->count,
                           why) &&
           array_take_input(values, rule, list_shape(change->count), &given_values, why) &&
           fetch_doubles(scene, &given_times, change->count, stream, &change->times, why) &&
           fetch_doubles(scene, &given_values, change->count, stream, &change->values, why);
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

static bool replace_track(scene *s, const track_change *change, keyframes **keys, failure *why) {
    const field *row = change->model.row;
    key_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < keyframes_count(*keys); i++)
        if ((*keys)->keys[i].row != row && !(is_turn((*keys)->keys[i].row) && is_turn(row)))
            ok = ARRAY_PUSH(list, (*keys)->keys[i]) || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; ok && i < change->count; i++) {
        keyframe key = change->model;
        key.time = change->times[i];
        memcpy(key.value, change->values + (size_t)i * change->width,
               change->width * sizeof(double));
        ok = (check_key(&key, why) || FAIL_IN(why, "%s[%u]", row->key, i)) &&
             (ARRAY_PUSH(list, key) || FAIL_OUT_OF_MEMORY(why));
    }
    ok = ok && scene_keep_keys(s, &list, keys, why);
    ARRAY_FREE(list);
    return ok;
}

// `index` is NO_INDEX for the camera.
static bool change_keys(draft *d, uint32_t index, const track_change *change, failure *why) {
    if (index == NO_INDEX) {
        camera_motion motion = d->scene.camera_motion;
        return replace_track(&d->scene, change, &motion.keys, why) &&
               edit_set_camera_motion(d, motion, why);
    }
    scene_object object = d->scene.objects.items[index];
    return replace_track(&d->scene, change, &object.keys, why) &&
           edit_set_object(d, index, &object, why);
}

raysmith_status raysmith_keys_set(raysmith_scene *scene, raysmith_object object, const char *member,
                                  const raysmith_array *times, const raysmith_array *values,
                                  const char *interpolation, void *stream, raysmith_error *error) {
    failure why;
    uint32_t index = NO_INDEX;
    int way = word_index(interpolation_names, interpolation ? interpolation : "smooth");
    if (!GIVEN(scene, &why) || !GIVEN(member, &why) ||
        (object.id && !find_object(scene, object, &index, &why)) ||
        (way < 0 && !fail_unknown_word(&why, STATUS_USAGE, "interpolation", interpolation,
                                       interpolation_names)))
        return conclude(false, &why, error);
    const struct scene *s = &scene->draft.scene;
    track_change change = {.model.way = (enum interpolation)way};
    bool ok = (object.id ? find_row(object_fields, object_field_variant(&s->objects.items[index]),
                                    member, &change, &why)
                         : find_row(camera_fields, s->camera.projection, member, &change, &why)) &&
              (!times || fetch_track(scene, times, values, stream, &change, &why)) &&
              change_keys(&scene->draft, index, &change, &why);
    free(change.times);
    free(change.values);
    return conclude_edit(scene, ok, &why, error);
}
