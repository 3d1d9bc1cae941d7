// Settings from outside a scene, such as the command line's flags, which win over its own.
#pragma once

#include <limits.h>

#include "scene/file/json.h"
#include "scene/scene.h"

typedef enum override_key {
    OVERRIDE_SIZE,
    OVERRIDE_SPP,
    OVERRIDE_BOUNCES,
    OVERRIDE_SEED,
    OVERRIDE_CLAMP,
    OVERRIDE_EXPOSURE,
    OVERRIDE_TONEMAP,
    OVERRIDE_NOISE,
    OVERRIDE_DENOISE,
    OVERRIDE_TRANSPARENT,
    OVERRIDE_GROUND,
    OVERRIDE_CLAY,
    OVERRIDE_WIREFRAME,
    OVERRIDE_EYE,
    OVERRIDE_TARGET,
    OVERRIDE_FOV,
    OVERRIDE_AZIMUTH,
    OVERRIDE_ELEVATION,
    OVERRIDE_NORMALIZE,
    OVERRIDE_UP,
    OVERRIDE_ENV,
    OVERRIDE_COUNT
} override_key;

// By override_key: the flags without their dashes. Ends with NULL.
extern const char *const override_names[OVERRIDE_COUNT + 1];

// A plain value; a zeroed one changes nothing.
typedef struct scene_overrides {
    bool given[OVERRIDE_COUNT];
    render_settings settings;
    dvec3 eye, target;
    double fov, azimuth, elevation;
    bool normalize; // read by scene_open alone, as is the next
    bool turntable; // an input that is framed must fit from every azimuth
    up_axis up;
    environment_kind environment;
    vec3 environment_color;
    char environment_path[PATH_MAX];
} scene_overrides;

// Takes a flag's value as typed: "640x480", "0,1,4". Fails with STATUS_USAGE and the cause alone.
bool overrides_set(scene_overrides *overrides, override_key key, const char *text, failure *why);

// The same by the flag's name, which the message then gives. "turntable" is a switch here.
bool overrides_set_named(scene_overrides *overrides, const char *name, const char *text,
                         failure *why);

// Adds those of an object such as {"size": [96, 96], "spp": 64, "env": "sky.hdr"}, if it is there.
// A value is the flag's text, a boolean, a number, or an array of numbers. Files are relative to
// the document.
bool overrides_read_json(scene_overrides *overrides, json_node object, failure *why);

bool overrides_apply(const scene_overrides *overrides, scene *s, failure *why);
// The same, but for the environment and the camera's bearing, and with no check.
void overrides_apply_to_view(const scene_overrides *overrides, scene *s);
void overrides_apply_to_bearing(const scene_overrides *overrides, scene *s);
