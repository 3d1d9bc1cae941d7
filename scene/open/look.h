// The studio, exposure and tone map that suit a mesh file, which can store none of them.
#pragma once

#include "scene/scene.h"

// For a scene of one model, with the camera that its file gives, if `has_camera`. Gives `defaults`
// with the exposure and tone map changed as need be.
render_settings scene_choose_look(scene *s, bool has_camera, look_rule rule,
                                  render_settings defaults);
