// The world's cameras on the device, and the origin that suits them.
#pragma once

#include "render/world/batch.h"
#include "render/world/state.h"

// Near what the camera looks at, so that floats are finest there.
dvec3 origin_for_camera(const camera *view);

// Where a camera is, some frames after the picture's time.
typedef struct camera_path {
    camera (*later)(const void *context, double frames); // NULL if it stands still
    const void *context;
} camera_path;

// Creates a camera for each instant of each view: `view` on its path, unless the batch has its own.
// The origin is set already.
bool cameras_create(world *w, device *dev, const camera *view, camera_path path,
                    const instant_plan *instants, const view_batch *batch,
                    const render_settings *settings, up_axis up, failure *why);

// Where the first camera is, in the scene's coordinates. Waits.
dvec3 cameras_first_eye(const world *w, device *dev);
