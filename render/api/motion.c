// Clips and keyframes.
#include "render/api/handles.h"
#include "render/api/light.h"
#include "scene/edit/keys.h"
#include "scene/file/schema.h"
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

static bool find_row(const field *table, uint32_t variant, const char *member, key_track *track,
                     failure *why) {
    const char *const *members =
        table == camera_fields ? keyed_camera_members : keyed_object_members;
    const field *row = track->model.row = keyed_field(table, variant, member);
    if (row)
        track->width = row->type == FIELD_SPECIAL ? 4 : (uint32_t)field_width(row);
    return row || (word_index(members, member) < 0
                       ? fail_unknown_word(why, STATUS_USAGE, "member", member, members)
                       : FAIL(why, STATUS_USAGE, "it has no \"%s\"", member));
}

static bool fetch_track(raysmith_scene *scene, const raysmith_array *times,
                        const raysmith_array *values, void *stream, key_track *track,
                        failure *why) {
    array_rule rule = {track->model.row->key, .width = track->width > 1 ? track->width : 0};
    caller_array given_times, given_values;
    return GIVEN(values, why) &&
           array_take_list(times, (array_rule){.name = "times"}, &given_times, &track->count,
                           why) &&
           array_take_input(values, rule, list_shape(track->count), &given_values, why) &&
           fetch_doubles(scene, &given_times, track->count, stream, &track->times, why) &&
           fetch_doubles(scene, &given_values, track->count, stream, &track->values, why);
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
    bool may_need_readying = object.id && !light_has_brightness_keys(&s->objects.items[index]);
    key_track track = {.model.way = (enum interpolation)way};
    bool ok = (object.id ? find_row(object_fields, object_field_variant(&s->objects.items[index]),
                                    member, &track, &why)
                         : find_row(camera_fields, s->camera.projection, member, &track, &why)) &&
              (!times || fetch_track(scene, times, values, stream, &track, &why)) &&
              edit_set_track(&scene->draft, index, &track, &why) &&
              (!may_need_readying || light_ready_for_keys(&scene->draft, index, &why));
    free(track.times);
    free(track.values);
    return conclude_edit(scene, ok, &why, error);
}
