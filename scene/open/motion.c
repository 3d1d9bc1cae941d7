#include "scene/open/motion.h"

#include "scene/animate/cameras.h"

bool overrides_apply_to_clips(const scene_overrides *overrides, scene *s, draft *d, failure *why) {
    const bool *given = overrides->settings.given;
    uint32_t unused;
    bool is_played = !given[SETTING_clip] || rig_find_clip(NULL, overrides->clip, &unused, why);
    for (uint32_t i = 0; (given[SETTING_clip] || given[SETTING_loop]) && i < s->objects.count;
         i++) {
        scene_object object = s->objects.items[i];
        const rig *r = scene_object_clips(s, &object);
        if (!r)
            continue;
        is_played |=
            given[SETTING_clip] && rig_find_clip(r, overrides->clip, &object.play.clip, why);
        object.play.loops = given[SETTING_loop] ? overrides->loop : object.play.loops;
        if (!d)
            s->objects.items[i] = object;
        else if (!edit_set_object(d, i, &object, why))
            return false;
    }
    return is_played;
}

bool overrides_move_camera(const scene_overrides *overrides) {
    const bool *given = overrides->settings.given;
    return given[SETTING_eye] || given[SETTING_target] || given[SETTING_azimuth] ||
           given[SETTING_elevation];
}

bool overrides_choose_camera(const scene_overrides *overrides, scene *s, failure *why) {
    const bool *given = overrides->settings.given;
    named_camera chosen = {s->camera_name, s->camera, s->camera_motion};
    if (given[SETTING_camera] && !scene_find_camera(s, overrides->camera, &chosen, why))
        return false;
    s->camera = chosen.view;
    s->camera_motion = chosen.motion;
    s->camera_name = chosen.name;
    if (overrides_move_camera(overrides) || overrides->turntable ||
        (given[SETTING_fov] && keyframes_have(chosen.motion.keys, "fov"))) {
        scene timed = given[SETTING_at] ? scene_at(s, overrides->settings.at) : *s;
        s->camera = scene_camera_now(&timed);
        s->camera_motion = (camera_motion){0};
    }
    return true;
}
