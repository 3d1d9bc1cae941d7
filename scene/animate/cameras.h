// A scene's cameras: its own, its named ones and its models', and where each is at its time.
#pragma once

#include "scene/scene.h"

// The scene's camera at its time.
camera scene_camera_now(const scene *s);
// Whether it has a time, and its camera may change with that.
bool scene_camera_moves(const scene *s);

// One of the scene's named cameras, or of those that its objects' models bring, by name or number.
// Fails with STATUS_USAGE and the cause alone.
bool scene_find_camera(const scene *s, const char *name, named_camera *found, failure *why);
// The place among `cameras` of the one that the scene's own came from, if it is still just like
// that; else NO_INDEX.
uint32_t scene_named_camera_in_use(const scene *s);
bool cameras_equal(const camera *a, const camera *b);
named_camera scene_camera_numbered(const scene *s, uint32_t number);
// Those that objects before `end` carry, but whose models are no longer their files'.
uint32_t scene_count_unsaved_cameras(const scene *s, uint32_t end);
// The number of the camera which `motion` follows; or NO_INDEX if it follows none.
uint32_t scene_number_carried_camera(const scene *s, camera_motion motion);
// The object whose model's cameras this one carries: itself if it is a whole model, or a part if it
// is the group that one was split into. Else NULL.
const scene_object *scene_camera_bearer(const scene *s, uint32_t carrier);
// Calls `visit` for each, in the order of their numbers.
void scene_list_cameras(const scene *s, void (*visit)(void *context, const named_camera *listed),
                        void *context);

// The camera that is a share of the way from one to another, moving and turning evenly. The share
// may be beyond 0 to 1. It has the first one's lens.
camera camera_between(const camera *from, const camera *to, up_axis up, double share);
