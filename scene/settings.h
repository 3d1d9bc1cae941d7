// The one table of settings. A row gives a setting its member, its flag and help, its key in scene
// files and suites, its option in the C library, its schema and its completions.
#pragma once

#include <limits.h>

#include "device/data/display.h"
#include "scene/field.h"
#include "scene/limits.h"
#include "scene/model_style.h"
#include "scene/space/transform.h"

// A scene stores these, in its render_settings.
// ROW(key, flag, member, field_type, default, setting_effect, value in help, help, range or words)
// The default is one of these. Suites rely on the released one, so it never changes.
//   ALWAYS(value)              the same as in the first release
//   IMPROVED(today, released)
//   ADDED(today, released)     a new key, and the value that acts as the first release did
//   ADDED_UNSET                a new key that has no value; see `unset` in field.h
// clang-format off
#define STORED_SETTINGS(ROW)                                                                       \
    ROW(size, "size", width, SIZE, ALWAYS(1280, 720), FILM, "WxH",                                 \
        "the picture's size in pixels", .min = 1, .max = MAX_IMAGE_SIDE)                           \
    ROW(spp, "spp", samples, COUNT, ALWAYS(128), FINISH, "N",                                      \
        "samples per pixel", .min = 1, .max = MAX_SAMPLES)                                         \
    ROW(bounces, "bounces", bounces, COUNT, IMPROVED(512, 12), FILM, "N",                          \
        "0 shows only emitters; 1 adds direct light", .max = MAX_BOUNCES)                          \
    ROW(integrator, "integrator", integrator, CHOICE, ADDED(INTEGRATOR_AUTO, INTEGRATOR_PLAIN),    \
        FILM, "NAME", "how light is looked for", .words = integrator_names)                        \
    ROW(seed, "seed", seed, COUNT, ALWAYS(0), FILM, "N",                                           \
        "picks another pattern of noise", .max = UINT32_MAX)                                       \
    ROW(clamp, "clamp", clamp, FLOAT, ALWAYS(0), FILM, "X",                                        \
        "the most that one path may add; 0 is off", .max = MAX_MAGNITUDE)                          \
    ROW(exposure, "exposure", exposure, FLOAT, ALWAYS(0), FINISH, "STOPS",                         \
        "brightens or darkens before the tone map", .min = -MAX_EXPOSURE, .max = MAX_EXPOSURE)     \
    ROW(tonemap, "tonemap", tonemap, CHOICE, ALWAYS(TONEMAP_NEUTRAL), FINISH, "NAME",              \
        "the curve for display", .words = tonemap_names)                                           \
    ROW(look, "look", look, CHOICE, ADDED(LOOK_AUTO, LOOK_PLAIN), NONE, "NAME",                    \
        "fit a mesh file's exposure, tone map and studio to it", .words = look_names)              \
    ROW(lights, "lights", lights, CHOICE, ADDED(LIGHTS_FILE, LIGHTS_FILE), WORLD, "NAME",          \
        "keep or drop the lights that mesh files bring", .words = lights_names)                    \
    ROW(noise, "noise", noise, FLOAT, ALWAYS(0), FILM, "X",                                        \
        "stop pixels once this clean, such as 0.01; 0 is off", .max = 1)                           \
    ROW(denoise, "denoise", denoise, BOOL, ALWAYS(false), FINISH, NULL,                            \
        "filter with Open Image Denoise", )                                                        \
    ROW(transparent, "transparent", transparent, BOOL, ALWAYS(false), FILM, NULL,                  \
        "leave the background out, in .png or .exr", )                                             \
    ROW(background, "background", background, COLOR, ADDED_UNSET, FILM, "R,G,B|#RRGGBB",           \
        "show this colour, not the environment", .max = 1, .unset = "environment")                 \
    ROW(background_blur, "background-blur", background_blur, FLOAT, ADDED(0, 0), FILM, "DEGREES",  \
        "blur the panorama that the camera sees", .max = MAX_BACKGROUND_BLUR)                      \
    ROW(ground, "ground", ground, BOOL, ALWAYS(false), FILM, NULL,                                 \
        "catch shadows on an unseen floor", )                                                      \
    ROW(clay, "clay", clay, BOOL, ALWAYS(false), WORLD, NULL,                                      \
        "one matte material on everything but lamps", )                                            \
    ROW(solid, "solid", solid, FLOAT, ADDED(0.5, 0.5), FILM, "OPACITY",                            \
        "maps and cast rays stop at this opacity or more", .min = 0.001, .max = 1)                 \
    ROW(wireframe, "wireframe", wireframe, FLOAT, ALWAYS(0), FILM, "PIXELS",                       \
        "draw triangles' edges this wide", .max = MAX_WIRE_WIDTH)                                  \
    ROW(at, "at", at, DOUBLE, ADDED(0, 0), FILM, "SECONDS",                                        \
        "the scene's time; without one, nothing moves", .min = -MAX_SECONDS, .max = MAX_SECONDS)   \
    ROW(fps, "fps", fps, DOUBLE, ADDED(24, 24), FILM, "N",                                         \
        "frames a second, for films, blur and flow", .min = 0.001, .max = 1e6)                     \
    ROW(shutter, "shutter", shutter, DOUBLE, ADDED(0, 0), FILM, "FRACTION",                        \
        "blur the motion of this share of a frame", .max = 1)

// These change another part of the scene, such as its camera, and are then forgotten.
// ROW(member, flag, field_type, value in help, help, range or words)
#define PASSING_SETTINGS(ROW)                                                                      \
    ROW(camera, "camera", NAME, "NAME|N",                                                          \
        "one of the input's cameras", )                                                            \
    ROW(clip, "clip", NAME, "NAME|N",                                                              \
        "the animation that mesh files play; by default their first", )                            \
    ROW(loop, "loop", BOOL, NULL,                                                                  \
        "play it again and again", )                                                               \
    ROW(variant, "variant", NAME, "NAME|N",                                                        \
        "the set of materials that mesh files show", )                                             \
    ROW(eye, "eye", VECTOR, "X,Y,Z",                                                               \
        "where the camera is", .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE)                        \
    ROW(target, "target", VECTOR, "X,Y,Z",                                                         \
        "what it looks at", .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE)                           \
    ROW(fov, "fov", DOUBLE, "DEGREES",                                                             \
        "its vertical field of view", .min = MIN_FOV, .max = MAX_FOV)                              \
    ROW(azimuth, "azimuth", DOUBLE, "DEGREES",                                                     \
        "round the target: 0 is the front, 90 is +x", .min = -360, .max = 360)                     \
    ROW(elevation, "elevation", DOUBLE, "DEGREES",                                                 \
        "above the target: from -90 to 90", .min = -90, .max = 90)                                 \
    ROW(normalize, "normalize", BOOL, NULL,                                                        \
        "centre the input, with a longest side of 1", )                                            \
    ROW(up, "up", CHOICE, "y|z|-y",                                                                   \
        "the scene's up axis", .words = up_axis_names)                                             \
    ROW(model_up, "model-up", CHOICE, "y|z|-y",                                                       \
        "a mesh file's own up axis, which is turned to the scene's", .words = up_axis_names)       \
    ROW(two_sided, "two-sided", BOOL, NULL,                                                        \
        "show the backs of single-sided materials too", )                                          \
    ROW(env, "env", SPECIAL, "NAME|R,G,B|FILE",                                                    \
        "a colour, a panorama, or by name", .words = plain_environment_names)

// These make up a model_style. As keys of a scene file's mesh they have their members' names.
// ROW(member, flag, field_type, value in help, help, range or words)
#define STYLE_SETTINGS(ROW)                                                                        \
    ROW(color_by, "color-by", SPECIAL, "PROPERTY",                                                 \
        "colour a PLY file by this value of its vertices", )                                       \
    ROW(color_map, "color-map", CHOICE, "NAME",                                                    \
        "the colours for that", .words = color_map_names)                                          \
    ROW(color_range, "color-range", DOUBLE_PAIR, "LOW,HIGH",                                       \
        "the values at the map's two ends", .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE,           \
        .detail = offsetof(model_style, color_range[1]))                                           \
    ROW(point_radius, "point-radius", FLOAT, "X",                                                  \
        "of a cloud's points; 0 suits their spacing", .max = MAX_MAGNITUDE)
// clang-format on

#define SETTING_LIST(ROW)                                                                          \
    STORED_SETTINGS(ROW)                                                                           \
    PASSING_SETTINGS(ROW)                                                                          \
    STYLE_SETTINGS(ROW)

// What a renderer must do again when a stored setting changes. Each includes those before it.
typedef enum setting_effect {
    EFFECT_NONE,
    EFFECT_FINISH, // read the film
    EFFECT_FILM,   // begin the picture
    EFFECT_WORLD   // upload the scene
} setting_effect;

typedef enum integrator {
    INTEGRATOR_AUTO, // the best there is
    INTEGRATOR_PLAIN // learns nothing, and glass stops its shadow rays
} integrator;

typedef enum look_rule {
    LOOK_AUTO,
    LOOK_PLAIN // any light switches the studio off, and nothing else depends on the file
} look_rule;

typedef enum lights_rule {
    LIGHTS_FILE,
    LIGHTS_NONE // a scene file's own lights stay, and so does whatever glows
} lights_rule;

typedef enum up_axis {
    UP_Y,
    UP_Z,
    UP_MINUS_Y // as captures have it
} up_axis;

typedef enum environment_kind {
    ENVIRONMENT_NONE,
    ENVIRONMENT_CONSTANT,
    ENVIRONMENT_SKY, // blends linearly with height, from `nadir` straight down to `color` above
    ENVIRONMENT_IMAGE,
    ENVIRONMENT_STUDIO
} environment_kind;

typedef struct environment_choice {
    environment_kind kind;
    vec3 color;
    char path[PATH_MAX];
    struct shared_image *shared; // holds that file for many scenes; or NULL
} environment_choice;

enum {
    MOST_NAME_BYTES = 256
};

// NOLINTBEGIN(bugprone-macro-parentheses): declarators take none
#define MEMBER_BOOL(name) bool name;
#define MEMBER_COUNT(name) uint32_t name;
#define MEMBER_CHOICE(name) uint32_t name;
#define MEMBER_FLOAT(name) float name;
#define MEMBER_DOUBLE(name) double name;
#define MEMBER_VECTOR(name) dvec3 name;
#define MEMBER_COLOR(name) vec3 name;
#define MEMBER_SIZE(name) uint32_t name, height;
#define MEMBER_NAME(name) char name[MOST_NAME_BYTES];
#define MEMBER_SPECIAL(name) environment_choice name;
// NOLINTEND(bugprone-macro-parentheses)
#define STORED_MEMBER(key, flag, member, type, ...) MEMBER_##type(member)
#define PASSING_MEMBER(member, flag, type, ...) MEMBER_##type(member)
#define SETTING_KEY(key, ...) SETTING_##key,

typedef enum setting_key {
    SETTING_LIST(SETTING_KEY) SETTING_COUNT
} setting_key;

typedef struct render_settings {
    STORED_SETTINGS(STORED_MEMBER)
    bool given[SETTING_COUNT]; // by the user, and so saved even if it equals today's default
} render_settings;

// Settings from outside a scene, such as flags, which win over its own. Zeroed, it changes nothing.
typedef struct scene_overrides {
    render_settings settings; // first, so that a row's offset is the same in both structs
    PASSING_SETTINGS(PASSING_MEMBER)
    model_style style; // its rows' offsets are from here
    // For what neither these nor the input give. NULL stands for today's defaults.
    const render_settings *defaults;
    bool turntable; // an input that is framed must fit from every azimuth
    bool any_view;  // with that: from every elevation too, and a mesh file's camera is left out
    bool has_time;  // 0, unless these or the input give one
} scene_overrides;

typedef struct setting {
    field field;
    field_value usual, released;
    bool added; // since the first release, whose scene files cannot hold it
    setting_effect effect;
    const char *value, *help;
} setting;

// All by setting_key. The last two end with NULL, the fields after the stored settings.
extern const setting setting_rows[SETTING_COUNT];
extern const char *const setting_names[];
extern const field render_fields[];

// Of a model_style, in the order of their setting_keys from SETTING_color_by on. Ends with NULL.
extern const field style_fields[];

extern const char *const integrator_names[];
extern const char *const up_axis_names[];

render_settings settings_default(void);
render_settings settings_released(void);
// The greatest effect among the settings that differ.
setting_effect settings_compare(const render_settings *a, const render_settings *b);

// A transparent picture has none.
static inline bool settings_have_background_color(const render_settings *settings) {
    return settings->background.x != FIELD_UNSET && !settings->transparent;
}

static inline double settings_path_count(const render_settings *settings) {
    return (double)settings->width * settings->height * settings->samples;
}
