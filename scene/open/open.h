// From a user's INPUT to a scene that is ready to render.
#pragma once

#include "scene/open/overrides.h"

// Reads a scene file, or makes a scene of one object from a mesh file and its camera. Then applies
// `overrides`, which may be NULL, and fills the gaps: with no camera the scene is framed from a
// three-quarter view, and with no light, emitter or environment it gets the studio.
// Initialises `s`, and leaves it empty on failure.
bool scene_open(const char *path, const scene_overrides *overrides, scene *s, failure *why);
// The same, but a pink box stands for each missing mesh that a scene file names, and a pink chequer
// for each missing image. A save writes back all that the file said of them. See missing.h.
bool scene_open_leniently(const char *path, const scene_overrides *overrides, scene *s,
                          failure *why);
// For a scene that is only to be written again. Framing depends on a picture's size and time, so if
// neither the input nor `overrides` places the camera, this sets `awaits_framing` instead.
bool scene_open_unframed(const char *path, const scene_overrides *overrides, scene *s,
                         failure *why);
