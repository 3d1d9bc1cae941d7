#include "scene/open/overrides.h"

#include <stdio.h>

#include "scene/file/schema.h"
#include "scene/formats/import.h"
#include "scene/space/view.h"
#include "scene/util/text.h"

enum {
    SAMPLES_FOR_NOISE = 4096 // the limit when a level of noise is asked for and no samples are
};

const char *const override_names[OVERRIDE_COUNT + 1] = {
    "size",    "spp",         "bounces",   "seed", "clamp",     "exposure", "tonemap", "noise",
    "denoise", "transparent", "ground",    "clay", "wireframe", "eye",      "target",  "fov",
    "azimuth", "elevation",   "normalize", "up",   "env",       NULL};

static bool parse_size(const char *text, render_settings *settings, failure *why) {
    double sides[2];
    if (!parse_numbers(text, 'x', sides, 2) && !parse_numbers(text, 'X', sides, 2) &&
        !parse_numbers(text, ',', sides, 2))
        return FAIL(why, STATUS_USAGE, "expected WxH, such as 1920x1080, not \"%s\"", text);
    if (!check_count(sides[0], 1, MAX_IMAGE_SIDE, why) ||
        !check_count(sides[1], 1, MAX_IMAGE_SIDE, why))
        return false;
    settings->width = (uint32_t)sides[0];
    settings->height = (uint32_t)sides[1];
    return true;
}

static bool parse_float(const char *text, double min, double max, float *value, failure *why) {
    double number;
    if (!parse_number(text, min, max, &number, why))
        return false;
    *value = (float)number;
    return true;
}

static bool parse_triple(const char *text, const char *form, double min, dvec3 *value,
                         failure *why) {
    double numbers[3];
    if (!parse_numbers(text, ',', numbers, 3))
        return FAIL(why, STATUS_USAGE, "expected three numbers as %s, not \"%s\"", form, text);
    for (int i = 0; i < 3; i++)
        if (!check_range(numbers[i], min, MAX_MAGNITUDE, why))
            return false;
    *value = d3(numbers[0], numbers[1], numbers[2]);
    return true;
}

static bool parse_choice(const char *text, const char *const *words, uint32_t *value,
                         failure *why) {
    int index = word_index(words, text);
    if (index < 0)
        return fail_unknown_word(why, STATUS_USAGE, "value", text, words);
    *value = (uint32_t)index;
    return true;
}

// A switch on the command line has no text.
static bool parse_switch(const char *text, bool *value, failure *why) {
    static const char *const words[] = {"false", "true", NULL};
    uint32_t index = 1;
    bool ok = !*text || parse_choice(text, words, &index, why);
    *value = index;
    return ok;
}

static bool set_environment_path(scene_overrides *o, const char *path, failure *why) {
    size_t size = strlen(path) + 1;
    if (size > sizeof o->environment_path)
        return FAIL(why, STATUS_USAGE, "the file's name is too long");
    memcpy(o->environment_path, path, size);
    return true;
}

static bool parse_environment(const char *text, scene_overrides *o, failure *why) {
    static const char *const forms[] = {"none", "sky", "studio", "R,G,B", "an image file", NULL};
    int named = word_index(environment_names, text);
    if (named == ENVIRONMENT_NONE || named == ENVIRONMENT_SKY || named == ENVIRONMENT_STUDIO) {
        o->environment = (environment_kind)named;
        return true;
    }
    if (text[strspn(text, " +-.,0123456789eE")] == '\0') {
        dvec3 color = {0};
        bool ok = parse_triple(text, "R,G,B", 0, &color, why);
        o->environment = ENVIRONMENT_CONSTANT;
        o->environment_color = d3_to_float(color);
        return ok;
    }
    if (!strpbrk(text, "./"))
        return fail_unknown_word(why, STATUS_USAGE, "value", text, forms);
    o->environment = ENVIRONMENT_IMAGE;
    return set_environment_path(o, text, why);
}

bool overrides_set(scene_overrides *overrides, override_key key, const char *text, failure *why) {
    render_settings *settings = &overrides->settings;
    overrides->given[key] = true;
    switch (key) {
    case OVERRIDE_SIZE:
        return parse_size(text, settings, why);
    case OVERRIDE_SPP:
        return parse_count(text, 1, MAX_SAMPLES, &settings->samples, why);
    case OVERRIDE_BOUNCES:
        return parse_count(text, 0, MAX_BOUNCES, &settings->bounces, why);
    case OVERRIDE_SEED:
        return parse_count(text, 0, UINT32_MAX, &settings->seed, why);
    case OVERRIDE_CLAMP:
        return parse_float(text, 0, MAX_MAGNITUDE, &settings->clamp, why);
    case OVERRIDE_EXPOSURE:
        return parse_float(text, -MAX_EXPOSURE, MAX_EXPOSURE, &settings->exposure, why);
    case OVERRIDE_TONEMAP:
        return parse_choice(text, tonemap_names, &settings->tonemap, why);
    case OVERRIDE_NOISE:
        return parse_float(text, 0, 1, &settings->noise, why);
    case OVERRIDE_DENOISE:
        return parse_switch(text, &settings->denoise, why);
    case OVERRIDE_TRANSPARENT:
        return parse_switch(text, &settings->transparent, why);
    case OVERRIDE_GROUND:
        return parse_switch(text, &settings->ground, why);
    case OVERRIDE_CLAY:
        return parse_switch(text, &settings->clay, why);
    case OVERRIDE_WIREFRAME:
        return parse_float(text, 0, MAX_WIRE_WIDTH, &settings->wireframe, why);
    case OVERRIDE_EYE:
        return parse_triple(text, "X,Y,Z", -MAX_MAGNITUDE, &overrides->eye, why);
    case OVERRIDE_TARGET:
        return parse_triple(text, "X,Y,Z", -MAX_MAGNITUDE, &overrides->target, why);
    case OVERRIDE_FOV:
        return parse_number(text, MIN_FOV, MAX_FOV, &overrides->fov, why);
    case OVERRIDE_AZIMUTH:
        return parse_number(text, -360, 360, &overrides->azimuth, why);
    case OVERRIDE_ELEVATION:
        return parse_number(text, -90, 90, &overrides->elevation, why);
    case OVERRIDE_NORMALIZE:
        return parse_switch(text, &overrides->normalize, why);
    case OVERRIDE_UP:
        return parse_choice(text, up_axis_names, &overrides->up, why);
    default:
        return parse_environment(text, overrides, why);
    }
}

bool overrides_set_named(scene_overrides *overrides, const char *name, const char *text,
                         failure *why) {
    int key = word_index(override_names, name);
    if (key < 0 && strcmp(name, "turntable") != 0)
        return fail_unknown_word(why, STATUS_USAGE, "option", name, override_names);
    bool ok = key < 0 ? parse_switch(text, &overrides->turntable, why)
                      : overrides_set(overrides, (override_key)key, text, why);
    if (!ok)
        failure_prefix(why, "%s", name);
    return ok;
}

// Spells a number, or an array of them, as a flag would have it.
static bool spell_numbers(json_node node, char *text, size_t size, failure *why) {
    bool is_array = json_is_array(node.value);
    size_t count = is_array ? json_array_size(node.value) : 1;
    text[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        double number = 0;
        if (!json_get_double(is_array ? json_element(&node, i) : node, -MAX_MAGNITUDE,
                             MAX_MAGNITUDE, &number, why))
            return false;
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s", i ? "," : "", format_double(number).text);
    }
    return true;
}

static bool read_override(scene_overrides *o, override_key key, json_node node, failure *why) {
    char numbers[4 * sizeof(number_text)];
    const char *text = json_string_value(node.value);
    if (json_is_boolean(node.value))
        text = json_is_true(node.value) ? "true" : "false";
    if (!text && !spell_numbers(node, numbers, sizeof numbers, why))
        return false;
    bool ok = overrides_set(o, key, text ? text : numbers, why);
    if (ok && key == OVERRIDE_ENV && o->environment == ENVIRONMENT_IMAGE) {
        char *path = path_beside(node.document->path, o->environment_path);
        ok = path ? set_environment_path(o, path, why) : FAIL_OUT_OF_MEMORY(why);
        free(path);
    }
    if (!ok)
        json_blame(node, why);
    return ok;
}

bool overrides_read_json(scene_overrides *overrides, json_node object, failure *why) {
    if (!json_check_keys(object, override_names, why))
        return false;
    for (uint32_t key = 0; key < OVERRIDE_COUNT; key++) {
        json_node node = json_member(&object, override_names[key]);
        if (node.value && !read_override(overrides, key, node, why))
            return false;
    }
    return true;
}

void overrides_apply_to_view(const scene_overrides *overrides, scene *s) {
    for (const field *row = render_fields; row->key; row++) {
        int key = word_index(override_names, row->key);
        if (key >= 0 && overrides->given[key])
            field_set(row, &s->settings, field_get(row, &overrides->settings));
    }
    if (overrides->settings.noise > 0 && !overrides->given[OVERRIDE_SPP])
        s->settings.samples = maxu(s->settings.samples, SAMPLES_FOR_NOISE);
    if (overrides->given[OVERRIDE_EYE])
        s->camera.eye = overrides->eye;
    if (overrides->given[OVERRIDE_TARGET])
        s->camera.target = overrides->target;
    if (overrides->given[OVERRIDE_FOV]) {
        s->camera.projection = PROJECTION_PERSPECTIVE;
        s->camera.fov = overrides->fov;
    }
    if (overrides->given[OVERRIDE_UP]) {
        s->up = overrides->up;
        s->camera.up = d3(0, 0, 0);
    }
}

void overrides_apply_to_bearing(const scene_overrides *overrides, scene *s) {
    bearing wanted = camera_bearing(&s->camera, s->up);
    if (overrides->given[OVERRIDE_AZIMUTH])
        wanted.azimuth = overrides->azimuth;
    if (overrides->given[OVERRIDE_ELEVATION])
        wanted.elevation = overrides->elevation;
    if (overrides->given[OVERRIDE_AZIMUTH] || overrides->given[OVERRIDE_ELEVATION])
        camera_set_bearing(&s->camera, s->up, wanted);
}

bool overrides_apply(const scene_overrides *overrides, scene *s, failure *why) {
    overrides_apply_to_view(overrides, s);
    if (d3_equal(s->camera.eye, s->camera.target))
        return FAIL(why, STATUS_USAGE, "the camera's eye and target are the same point");
    overrides_apply_to_bearing(overrides, s);
    if (!overrides->given[OVERRIDE_ENV])
        return true;
    s->environment = environment_of_kind(overrides->environment);
    if (overrides->environment == ENVIRONMENT_CONSTANT)
        s->environment.color = overrides->environment_color;
    return overrides->environment != ENVIRONMENT_IMAGE ||
           scene_import_image(s, overrides->environment_path, &s->environment.image, why);
}
