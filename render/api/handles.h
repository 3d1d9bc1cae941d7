// What lies behind the handles of raysmith.h. The command line looks through them for what the
// public header leaves out: ground-truth maps, camera files, and denoising on another thread.
#pragma once

#include <stdatomic.h>

#include "render/renderer.h"

// Tells one scene from any that is later allocated at its address. Renderers keep it alive.
typedef struct scene_identity {
    atomic_uint holders;
} scene_identity;

// When each kind of edit was last made, counted in edits.
typedef struct edit_times {
    uint64_t latest;
    uint64_t poses, objects, materials, environment, everything;
} edit_times;

struct raysmith_scene {
    scene contents;
    scene_identity *identity;
    edit_times edited;
    ARRAY(uint64_t) moved; // the same for each object's pose; those past its end never moved
};

struct raysmith_renderer {
    renderer *inner;
    scene_identity *shown; // NULL while no scene is on the device
    uint64_t shown_edits;
};

void scene_identity_release(scene_identity *identity);

// What has been edited since the scene's `edited.latest` was `since`.
scene_change scene_changes_since(const raysmith_scene *handle, uint64_t since);

// Brings the device's world up to date with the scene, for about `paths` paths or rays.
bool renderer_follow(raysmith_renderer *handle, const raysmith_scene *shown, double paths,
                     failure *why);

raysmith_camera camera_to_public(const camera *view);
bool camera_from_public(const raysmith_camera *given, camera *view, failure *why);

// Ends a public call.
raysmith_status conclude(bool ok, const failure *why, raysmith_error *error);

// The same for one that may have left the device's world half made, which is then forgotten.
raysmith_status renderer_conclude(raysmith_renderer *handle, bool ok, const failure *why,
                                  raysmith_error *error);

// For a caller of the public functions that reports through a `failure` itself.
static inline bool fail_with(failure *why, const raysmith_error *error) {
    return FAIL(why, (status)error->status, "%s", error->message);
}

// Fails with STATUS_USAGE, and names the argument, if it is NULL.
#define GIVEN(argument, why) ((argument) != NULL || FAIL(why, STATUS_USAGE, #argument " is NULL"))
