// Cameras as other programs know them: the transforms.json of NeRF data sets, COLMAP's models,
// Gaussian Splatting's cameras.json, and our own record of one picture's camera. See
// docs/cameras.md.
#pragma once

#include "scene/file/json.h"
#include "scene/space/view.h"
#include "scene/util/files.h"

#define CAMERA_FILE_VERSION 2

// A camera from a file, which may leave the size open and knows nothing of the scene.
typedef struct listed_camera {
    sized_camera known; // all but the field of view; a size of 0 is open
    view_window window; // a side of 0 follows from the other, for square pixels
} listed_camera;

typedef ARRAY(listed_camera) camera_list;

// Takes any of those, or an array of our records. `width` and `height` replace the file's size,
// unless they are 0. Refuses a lens that cannot be rendered. Free `list` in any case.
bool cameras_read(const char *path, uint32_t width, uint32_t height, camera_list *list,
                  failure *why);

// Takes the size from `settings` if it is open. The target lies as far away as `subject`.
sized_camera listed_camera_resolve(const listed_camera *listed, const render_settings *settings,
                                   dvec3 subject);

// NULL when out of memory.
json_t *camera_to_json(const sized_camera *shown, up_axis up);

// Adds a frame to `*transforms`, which starts as NULL, is to lie at `path`, and is the caller's to
// release.
bool transforms_add_frame(json_t **transforms, const char *path, const sized_camera *shown,
                          up_axis up, const char *picture, failure *why);
// Moves the intrinsics to the top, where most readers look for them, if all frames agree. If not,
// the top gets the first frame's camera_angle_x alone, without which some readers fail.
bool transforms_finish(json_t *transforms, failure *why);

// Writes either, with every digit.
bool cameras_write(file_set *set, const char *path, const json_t *document, failure *why);
