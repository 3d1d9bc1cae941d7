#include "scene/open/overrides.h"

#include <stdio.h>

#include "scene/file/schema.h"
#include "scene/formats/import.h"
#include "scene/open/motion.h"
#include "scene/open/variant.h"
#include "scene/space/view.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"

enum {
    SAMPLES_FOR_NOISE = 4096 // the limit when a level of noise is asked for and no samples are
};

static bool set_environment_path(environment_choice *env, const char *path, failure *why) {
    return snprintf(env->path, sizeof env->path, "%s", path) < (int)sizeof env->path ||
           FAIL(why, STATUS_USAGE, "the file's name is too long");
}

static bool parse_environment(const char *text, environment_choice *env, failure *why) {
    static const char *const forms[] = {"none", "sky", "studio", "R,G,B", "an image file", NULL};
    static const field color = {"", FIELD_COLOR, .max = MAX_MAGNITUDE};
    if (word_index(setting_rows[SETTING_env].field.words, text) >= 0) {
        env->kind = (environment_kind)word_index(environment_names, text);
        return true;
    }
    if (text[strspn(text, " +-.,0123456789eE")] == '\0') {
        env->kind = ENVIRONMENT_CONSTANT;
        return field_parse(&color, text, &env->color, why);
    }
    if (!strpbrk(text, "./"))
        return fail_unknown_word(why, STATUS_USAGE, "value", text, forms);
    env->kind = ENVIRONMENT_IMAGE;
    return set_environment_path(env, text, why);
}

bool overrides_set(scene_overrides *overrides, setting_key key, const char *text, failure *why) {
    overrides->settings.given[key] = true;
    if (key == SETTING_camera || key == SETTING_clip || key == SETTING_variant)
        return snprintf((char *)overrides + setting_rows[key].field.offset, MOST_NAME_BYTES, "%s",
                        text) < MOST_NAME_BYTES ||
               FAIL(why, STATUS_USAGE, "the name is too long; give its number");
    if (key == SETTING_color_by)
        return model_style_color_by(&overrides->style, text, why);
    if (key > SETTING_color_by)
        return field_parse(&setting_rows[key].field, text, &overrides->style, why);
    return key == SETTING_env ? parse_environment(text, &overrides->env, why)
                              : field_parse(&setting_rows[key].field, text, overrides, why);
}

bool overrides_set_named(scene_overrides *overrides, const char *name, const char *text,
                         failure *why) {
    static const field turntable = {"turntable", FIELD_BOOL,
                                    .offset = offsetof(scene_overrides, turntable)};
    int key = word_index(setting_names, name);
    if (key < 0 && strcmp(name, turntable.key) != 0)
        return fail_unknown_word(why, STATUS_USAGE, "option", name, setting_names);
    return (key < 0 ? field_parse(&turntable, text, overrides, why)
                    : overrides_set(overrides, (setting_key)key, text, why)) ||
           FAIL_IN(why, "%s", name);
}

// JSON spells a boolean, a number or a list of them as a flag does, but for the brackets.
static bool read_override(scene_overrides *o, setting_key key, json_node node, failure *why) {
    char spelt[128] = "";
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | (json_is_array(node.value) ? JSON_EMBED : 0);
    const char *text = json_string_value(node.value);
    if (!text && json_dumpb(node.value, spelt, sizeof spelt - 1, flags) >= sizeof spelt)
        return json_fail_type(node, "a flag's value", why);
    bool ok = overrides_set(o, key, text ? text : spelt, why);
    if (ok && key == SETTING_env && o->env.kind == ENVIRONMENT_IMAGE)
        ok = set_environment_path(&o->env, path_beside(node.document->path, o->env.path).text, why);
    return ok || json_blame(node, why);
}

bool overrides_read_json(scene_overrides *overrides, json_node object, failure *why) {
    if (!json_check_keys(object, setting_names, why))
        return false;
    for (uint32_t key = 0; key < SETTING_COUNT; key++) {
        json_node node = json_member(&object, setting_names[key]);
        if (node.value && !read_override(overrides, key, node, why))
            return false;
    }
    return true;
}

void overrides_apply_to_view(const scene_overrides *overrides, scene *s) {
    for (setting_key key = 0; render_fields[key].key; key++) {
        const field *row = &render_fields[key];
        if (overrides->settings.given[key])
            field_set(row, &s->settings, field_get(row, overrides));
        else if (overrides->defaults && !s->settings.given[key])
            field_set(row, &s->settings, field_get(row, overrides->defaults));
        s->settings.given[key] |= overrides->settings.given[key];
    }
    if (overrides->settings.noise > 0 && !overrides->settings.given[SETTING_spp])
        s->settings.samples = maxu(s->settings.samples, SAMPLES_FOR_NOISE);
    if (overrides->settings.given[SETTING_eye])
        s->camera.eye = overrides->eye;
    if (overrides->settings.given[SETTING_target])
        s->camera.target = overrides->target;
    if (overrides->settings.given[SETTING_fov]) {
        s->camera.projection = PROJECTION_PERSPECTIVE;
        s->camera.fov = overrides->fov;
        s->camera.distortion = (distortion){0};
    }
    if (overrides->settings.given[SETTING_up]) {
        s->up = overrides->up;
        s->camera.up = d3(0, 0, 0);
    }
}

void overrides_apply_to_bearing(const scene_overrides *overrides, scene *s) {
    bearing wanted = camera_bearing(&s->camera, s->up);
    if (overrides->settings.given[SETTING_azimuth])
        wanted.azimuth = overrides->azimuth;
    if (overrides->settings.given[SETTING_elevation])
        wanted.elevation = overrides->elevation;
    if (overrides->settings.given[SETTING_azimuth] || overrides->settings.given[SETTING_elevation])
        camera_set_bearing(&s->camera, s->up, wanted);
}

static bool set_view(const scene_overrides *overrides, scene *s, failure *why) {
    overrides_apply_to_view(overrides, s);
    if (d3_equal(s->camera.eye, s->camera.target))
        return FAIL(why, STATUS_USAGE, "the camera's eye and target are the same point");
    overrides_apply_to_bearing(overrides, s);
    return true;
}

// Replaces `sky` if an environment is given, and brings its image into the scene.
static bool make_environment(const scene_overrides *overrides, scene *s, environment *sky,
                             failure *why) {
    const environment_choice *env = &overrides->env;
    if (!overrides->settings.given[SETTING_env])
        return true;
    *sky = environment_of_kind(env->kind);
    if (env->kind == ENVIRONMENT_CONSTANT)
        sky->color = env->color;
    if (env->kind != ENVIRONMENT_IMAGE)
        return true;
    return env->shared ? scene_borrow_image(s, env->shared, env->path, &sky->image, why)
                       : scene_import_image(s, env->path, &sky->image, why);
}

bool overrides_apply(const scene_overrides *overrides, scene *s, failure *why) {
    return set_view(overrides, s, why) && make_environment(overrides, s, &s->environment, why);
}

bool overrides_edit(const scene_overrides *overrides, draft *d, failure *why) {
    if (overrides->normalize || overrides->turntable)
        return FAIL(why, STATUS_USAGE, "\"normalize\" and \"turntable\" act only while loading");
    if (overrides->two_sided || overrides->settings.given[SETTING_model_up])
        return FAIL(why, STATUS_USAGE, "\"two-sided\" and \"model-up\" act only while loading");
    for (setting_key key = SETTING_color_by; key < SETTING_COUNT; key++)
        if (overrides->settings.given[key])
            return FAIL(why, STATUS_USAGE, "\"%s\" acts only while loading", setting_names[key]);
    scene trial = d->scene; // a shallow copy, whose camera, settings and up axis alone will change
    environment sky = trial.environment;
    if (!overrides_apply_to_clips(overrides, &d->scene, d, why) ||
        !overrides_choose_variant(overrides, &d->scene, d, why) ||
        !overrides_choose_camera(overrides, &trial, why))
        return FAIL_IN(why, "the scene");
    if (!set_view(overrides, &trial, why) || !make_environment(overrides, &d->scene, &sky, why))
        return false;
    if (!overrides->settings.given[SETTING_spp]) // "noise" raises them only while loading
        trial.settings.samples = d->scene.settings.samples;
    return edit_set_camera(d, &trial.camera, why) &&
           edit_set_camera_motion(d, trial.camera_motion, why) &&
           edit_set_settings(d, &trial.settings, why) && edit_set_up_axis(d, trial.up, why) &&
           (!overrides->settings.given[SETTING_env] || edit_set_environment(d, &sky, why));
}
