// Changes to the vertices of a model's meshes. They cannot be undone, so they are only for a draft
// that keeps no steps.
#pragma once

#include "scene/scene.h"

// A model's vertices and triangles are those of its parts, one after another.
typedef struct model_size {
    uint64_t vertices, triangles;
    uint32_t parts;
} model_size;

model_size model_measure(const scene *s, uint32_t index);
// Adds the parts from those counted so far up to `end`.
void model_measure_up_to(const scene *s, uint32_t index, uint32_t end, model_size *size);

// Gives each of a model's parts a mesh that no other has. No picture changes.
bool edit_unshare_meshes(scene *s, uint32_t index, failure *why);

// Takes over an array of vertex colours, or NULL, for each part of a model with unshared meshes.
void edit_take_colors(scene *s, uint32_t index, vec4 *const *colors);

// The models that were read from this path are no longer its, so it will be read again.
bool edit_forget_file(scene *s, const char *path, failure *why);

// Call this once a model's meshes have new positions and normals. The model is then no longer its
// file's, and has no clips.
void edit_note_moved(scene *s, uint32_t index);
