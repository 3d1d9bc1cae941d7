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

// The same in two steps, for those who read the file elsewhere. The first two give NO_INDEX for
// one that is not held. After the last, free the pixels, which it may have taken over.
uint32_t scene_find_model_file(const scene *s, const char *path, const model_style *style);
uint32_t scene_find_image_file(const scene *s, const char *path);
bool scene_add_image_file(scene *s, const char *path, image *pixels, uint32_t *index, failure *why);

// For an environment, and never for a texture: a renderer keeps it apart from the scene's own
// images.
bool scene_borrow_image(scene *s, shared_image *shared, const char *path, uint32_t *index,
                        failure *why);

// Placeholders for files that are not there: a box from -1 to 1, and a chequer. An image has either
// a `path`, or the model that should have held it as `owner`.
bool scene_add_missing_model(scene *s, const char *path, const model_style *style,
                             const missing_model *missing, uint32_t *index, failure *why);
bool scene_add_missing_image(scene *s, const char *path, uint32_t owner, uint32_t index_in_model,
                             uint32_t *index, failure *why);
