// The world's cameras on the device, and the origin that suits them.
#pragma once

#include "render/world/batch.h"
#include "render/world/state.h"

// Near what the camera looks at, so that floats are finest there.
dvec3 origin_for_camera(const camera *view);

// Creates a camera for each view: `view`, unless the batch has its own. The origin is set already.
bool cameras_create(world *w, device *dev, const camera *view, const view_batch *batch,
                    const render_settings *settings, up_axis up, failure *why);

// Where the first camera is, in the scene's coordinates. Waits.
dvec3 cameras_first_eye(const world *w, device *dev);
