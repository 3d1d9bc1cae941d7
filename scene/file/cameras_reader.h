// What the readers of camera files share.
#pragma once

#include "scene/file/cameras.h"

// Of a focal length and a principal point, in pixels.
#define MIN_FOCAL 1e-3
#define MAX_FOCAL 1e9
#define TINY 1e-30

// What a file says along one side of the picture.
typedef struct side {
    uint32_t pixels;
    double focal, angle; // in pixels and radians; 0 where not given
    double center;       // in pixels from the picture's edge; NAN where not given
} side;

typedef struct intrinsics {
    side x, y;
    camera view; // its projection, distortion and focus
} intrinsics;

// Where cameras go.
typedef struct camera_listing {
    uint32_t width, height; // as for cameras_read
    camera_list *list;
} camera_listing;

// Both fail with the cause alone. A uniform scale, as Blender's cameras may have, means nothing.
bool intrinsics_set_pose(intrinsics *in, affine to_world, axes_convention convention, failure *why);
bool camera_listing_add(const camera_listing *to, intrinsics in, failure *why);

// cameras_json.c
bool cameras_read_json(const char *path, const camera_listing *to, failure *why);

// cameras_lens.c. The first takes a list in OpenCV's order. The second takes every key of a
// transforms.json, or of its frame, that bears on the lens, and refuses those that it cannot
// honour.
bool read_coefficients(json_node node, camera *view, failure *why);
bool read_lens_keys(json_node node, camera *view, failure *why);

// cameras_colmap.c. A model is named by its folder, or by one of its files.
bool path_is_colmap_model(const char *path);
bool cameras_read_colmap(const char *path, const camera_listing *to, failure *why);
