// A caller's vertices on their way into a scene's mesh. They are copied and checked on the device
// that they are on. A GPU then keeps them, and the host gets them only if it asks.
#pragma once

#include "render/arrays/depot.h"
#include "scene/mesh.h"

typedef struct staged_mesh staged_mesh;

typedef struct mesh_arrays {
    caller_array vertices;
    caller_array faces; // with no data, the mesh keeps its own
    affine to_mesh;     // from the space of `vertices`
    bool finds_normals;
    uint32_t first_vertex; // for messages
    void *stream;
} mesh_arrays;

// `target` has its counts, and room for its arrays. It does not change yet.
bool mesh_stage(depot *d, const mesh *target, const mesh_arrays *given, staged_mesh **staged,
                failure *why);
// Either of these ends a staged mesh. Discarding takes NULL too.
void mesh_take_staged(mesh *target, staged_mesh *staged);
void mesh_discard_staged(staged_mesh *staged);

// A copy of the struct, whose arrays are up to date and can be uploaded by this device. It keeps
// `on_gpu` only if its positions are there. A failure to fetch them is the device's.
mesh mesh_for_device(const mesh *source, device *dev);
