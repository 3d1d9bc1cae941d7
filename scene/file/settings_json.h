// Stored settings as a JSON object: a scene file's "render", and a suite's "defaults".
#pragma once

#include "scene/file/json.h"
#include "scene/file/json_writer.h"

// Lays the object's values, if it is there, over `settings`, and marks just those as given.
bool settings_read(json_node object, render_settings *settings, failure *why);

// Writes those that were given or differ from today's defaults, as one item, or else nothing.
void settings_write(json_writer *w, const char *key, const render_settings *settings);
// Whether that would write a key that the first release lacks.
bool settings_need_added_keys(const render_settings *settings);
