#pragma once

#include "scene/formats/gltf/document.h"

// Adds the default scene's meshes, lights and cameras to the model, and the clips that move them.
bool gltf_read_scene(gltf *file);

// Adds the node's camera, with its target one unit ahead, or warns that it is unusable.
void gltf_read_camera(gltf_value node, gltf_value source);

// Adds the clips to a rig that has its nodes, and fills in `is_morphed`.
void gltf_read_clips(gltf *file);
