// Cameras, between the public struct and the scene's.
#pragma once

#include "render/api/handles.h"

raysmith_camera camera_to_public(const camera *view);
bool camera_from_public(const raysmith_camera *given, camera *view, failure *why);
bool check_picture_size(uint32_t width, uint32_t height, failure *why);
