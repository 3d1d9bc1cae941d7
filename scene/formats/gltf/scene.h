#pragma once

#include "scene/formats/gltf/document.h"

// Adds the default scene's meshes, lights and first camera to the model.
bool gltf_read_scene(gltf *file);

// Makes this the model's camera, with its target one unit ahead, or warns that it is unusable.
void gltf_read_camera(gltf_value source, affine world);
// glTF gives a camera no target. This moves it out to what the camera sees, to orbit about.
void gltf_place_camera_target(model *loaded);
