#include "scene/open/open.h"

#include "scene/animate/cameras.h"
#include "scene/file/scene_file.h"
#include "scene/formats/import.h"
#include "scene/formats/read.h"
#include "scene/open/darkness.h"
#include "scene/open/look.h"
#include "scene/open/motion.h"
#include "scene/open/normalize.h"
#include "scene/open/prepare.h"
#include "scene/open/splat_look.h"
#include "scene/open/variant.h"
#include "scene/revisions.h"
#include "scene/space/view.h"
#include "scene/util/paths.h"

typedef enum opening {
    OPEN_WHOLE,
    OPEN_LENIENTLY,
    OPEN_UNFRAMED
} opening;

static bool open_model(const char *path, const scene_overrides *overrides, scene *s,
                       scene_choices *chosen, failure *why) {
    model loaded = {0};
    scene_init(s);
    if (!model_read_styled(path, &overrides->style, &loaded, why))
        return false;
    *chosen = (scene_choices){.camera = loaded.cameras.count > 0 && !overrides->any_view};
    scene_object object = scene_object_default(OBJECT_MODEL);
    overrides_stand_up(overrides, &object);
    if (object.pose.rotation.x != 0)
        s->up = overrides->up;
    if (!scene_add_model(s, path, &loaded, &object.model, why))
        return false;
    // Whoever places the camera in the file's own coordinates expects the usual axis.
    const bool *given = overrides->settings.given;
    const mesh *splats = model_splats(s, object.model);
    if (splats && splats->splats.is_y_down && !given[SETTING_model_up] && !given[SETTING_eye])
        s->up = UP_MINUS_Y;
    object.name = scene_intern(s, path_file_name(path));
    if (!object.name)
        return FAIL_OUT_OF_MEMORY(why);
    named_camera first = {.view = s->camera};
    if (!scene_add_object(s, &object, why))
        return false;
    if (chosen->camera)
        first = scene_camera_numbered(s, 0);
    s->camera = first.view;
    s->camera_motion = first.motion;
    return true;
}

static bool frame_scene(scene *s, const scene_overrides *overrides) {
    camera_look_from_corner(&s->camera, s->up);
    overrides_apply_to_bearing(overrides, s);
    if (overrides->any_view)
        camera_frame_all_round(s);
    else if (overrides->turntable)
        camera_frame_turntable(s);
    else
        camera_frame_scene(s);
    return camera_distance(&s->camera) > 0;
}

// A mesh file says where its camera looks, but not at what point, so once flags move that camera
// the origin is the better one to go round.
static bool turns_about_origin(const char *path, const scene_overrides *overrides) {
    const bool *given = overrides->settings.given;
    return overrides->normalize && !path_is_scene_file(path) &&
           (overrides->turntable || given[SETTING_eye] || given[SETTING_azimuth] ||
            given[SETTING_elevation]);
}

static bool complete_scene(const char *path, scene *s, scene_choices chosen, opening how,
                           const scene_overrides *overrides, failure *why) {
    if (!chosen.environment && scene_is_unlit(s)) {
        s->environment.is_default = true;
        s->environment.kind = scene_is_splats_alone(s) ? ENVIRONMENT_NONE : ENVIRONMENT_STUDIO;
    }
    if (overrides->normalize)
        scene_normalize(s);
    if (chosen.camera && turns_about_origin(path, overrides) && d3_length(s->camera.eye) > 0)
        s->camera.target = s->camera.up = d3(0, 0, 0);
    // Framing depends on the size, field of view and up axis; --eye and --target then win over it.
    overrides_apply_to_view(overrides, s);
    bool aimed =
        overrides->settings.given[SETTING_eye] && overrides->settings.given[SETTING_target];
    s->awaits_framing = !chosen.camera && how == OPEN_UNFRAMED && !overrides_move_camera(overrides);
    if (!chosen.camera && !aimed && !s->awaits_framing && !frame_scene(s, overrides))
        return FAIL(why, STATUS_INPUT,
                    "%s: lies too far from the origin, for its size, to be framed", path);
    return overrides_apply(overrides, s, why);
}

static bool open_input(const char *path, const scene_overrides *overrides, opening how, scene *s,
                       failure *why) {
    static const scene_overrides none;
    overrides = overrides ? overrides : &none;
    scene_choices chosen = {0};
    bool is_model = !path_is_scene_file(path);
    if (!is_model && overrides->settings.given[SETTING_model_up]) {
        scene_init(s);
        return FAIL(why, STATUS_USAGE,
                    "%s: --model-up turns a mesh file; in a scene file, give the object a rotation",
                    path);
    }
    bool ok = is_model ? open_model(path, overrides, s, &chosen, why)
                       : scene_file_read(path, overrides, how == OPEN_LENIENTLY, s, &chosen, why);
    if (ok)
        overrides_prepare_scene(overrides, s);
    ok = ok && ((overrides_apply_to_clips(overrides, s, NULL, why) &&
                 overrides_choose_camera(overrides, s, why)) ||
                FAIL_IN(why, "%s", path));
    chosen.camera |= overrides->settings.given[SETTING_camera];
    // The tilt of a model's camera belongs to its own line of sight.
    if (is_model &&
        (overrides->settings.given[SETTING_eye] || overrides->settings.given[SETTING_target]))
        s->camera.up = d3(0, 0, 0);
    scene_overrides suited = *overrides;
    render_settings defaults = overrides->defaults ? *overrides->defaults : settings_default();
    if (ok && scene_has_splats(s)) {
        defaults.tonemap = TONEMAP_NONE;
        suited.defaults = &defaults;
    } else if (ok && is_model) {
        look_rule rule =
            overrides->settings.given[SETTING_look] ? overrides->settings.look : defaults.look;
        defaults = scene_choose_look(s, chosen.camera, rule, defaults);
        suited.defaults = &defaults;
    }
    // After the look, so that all of a model's variants are lit alike.
    ok = ok && (overrides_choose_variant(overrides, s, NULL, why) || FAIL_IN(why, "%s", path));
    ok = ok && complete_scene(path, s, chosen, how, &suited, why);
    if (!ok)
        scene_free(s);
    return ok;
}

bool scene_open(const char *path, const scene_overrides *overrides, scene *s, failure *why) {
    return open_input(path, overrides, OPEN_WHOLE, s, why);
}

bool scene_open_leniently(const char *path, const scene_overrides *overrides, scene *s,
                          failure *why) {
    return open_input(path, overrides, OPEN_LENIENTLY, s, why);
}

bool scene_open_unframed(const char *path, const scene_overrides *overrides, scene *s,
                         failure *why) {
    return open_input(path, overrides, OPEN_UNFRAMED, s, why);
}
