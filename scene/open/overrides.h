// Reads and applies the settings that come from outside a scene.
#pragma once

#include "scene/edit/history.h"
#include "scene/file/json.h"

// Takes a flag's value as typed: "640x480", "0,1,4". Fails with STATUS_USAGE and the cause alone.
bool overrides_set(scene_overrides *overrides, setting_key key, const char *text, failure *why);

// The same by the flag's name, which the message then gives. "turntable" is a switch here.
bool overrides_set_named(scene_overrides *overrides, const char *name, const char *text,
                         failure *why);

// Adds those of an object such as {"size": [96, 96], "spp": 64, "env": "sky.hdr"}, if it is there.
// A value is the flag's text, a boolean, a number, or an array of numbers. Files are relative to
// the document.
bool overrides_read_json(scene_overrides *overrides, json_node object, failure *why);

// For a scene that is being opened.
bool overrides_apply(const scene_overrides *overrides, scene *s, failure *why);
// The same as an edit, for one that is open. Refuses those that act only while opening.
bool overrides_edit(const scene_overrides *overrides, draft *d, failure *why);
// Parts of the same, with no check: all but the environment and the camera's bearing; and that.
void overrides_apply_to_view(const scene_overrides *overrides, scene *s);
void overrides_apply_to_bearing(const scene_overrides *overrides, scene *s);
