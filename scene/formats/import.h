// Brings models and images into a scene, each file once.
#pragma once

#include "scene/images/shared.h"
#include "scene/scene.h"

// Takes over `loaded`, even on failure, and gives the index in `models`. Adds no object.
bool scene_add_model(scene *s, const char *path, model *loaded, uint32_t *index, failure *why);

// These read a file unless the scene already holds it.
bool scene_import_model(scene *s, const char *path, uint32_t *index, failure *why);
bool scene_import_styled_model(scene *s, const char *path, const model_style *style,
                               uint32_t *index, failure *why);
bool scene_import_image(scene *s, const char *path, uint32_t *index, failure *why);

// For an environment, and never for a texture: a renderer keeps it apart from the scene's own
// images.
bool scene_borrow_image(scene *s, shared_image *shared, const char *path, uint32_t *index,
                        failure *why);
