// The parts of an export. Each function adds to the GLB, and gives the index of what it added.
#pragma once

#include "scene/animate/deformer.h"
#include "scene/share/glb/document.h"

#define D3_NUMBERS(v) ((const double[]){(v).x, (v).y, (v).z})

// A parent of NO_INDEX is the scene, and a name may be NULL.
uint32_t glb_add_node(glb *g, uint32_t parent, const char *name);
json_t *glb_node(const glb *g, uint32_t index);
// Each may be NULL.
void glb_pose_node(glb *g, uint32_t index, const double translation[3], const double rotation[4],
                   const double scale[3]);
// A node cannot shear, so such a transform takes two, and this gives the inner one.
uint32_t glb_add_placed_node(glb *g, uint32_t parent, const char *name, affine transform);

void glb_add_objects(glb *g, uint32_t root);
void glb_add_cameras(glb *g, uint32_t root);
// A child of `parent`, which it shines from as ours do.
void glb_add_light(glb *g, uint32_t parent, const char *name, affine transform,
                   const light *source);

// The scene's indices. A material of NO_INDEX is material_default().
uint32_t glb_add_mesh(glb *g, uint32_t object, const model_part *part, const char *name);
uint32_t glb_add_shape(glb *g, shape_kind shape, uint32_t material_index);
uint32_t glb_add_material(glb *g, uint32_t index);
// Gives a primitive the material that the object's part shows in each of its variants.
void glb_set_variants(glb *g, json_t *primitive, const scene_object *object,
                      const model_part *part);
// Vertices with no weights stay where they are, so they get a joint after the deformer's own.
bool skin_needs_anchor(const mesh *geometry);

// What may move one of the GLB's nodes.
typedef enum mover_kind {
    MOVER_KEYS, // an object's
    MOVER_CLIP, // a node of an object's rig
    MOVER_CAMERA
} mover_kind;

typedef struct mover {
    mover_kind kind;
    node_part part;
    uint32_t node;   // in the GLB
    uint32_t object; // in the scene
    dvec3 stretch;   // multiplies an object's scale
    uint32_t rig_node;
    const deformer *morphed;
    uint32_t camera; // among the GLB's
} mover;

static inline void glb_add_mover(glb *g, mover added) {
    glb_allocated(g, ARRAY_PUSH(g->movers, added));
}

// The part of a node that keys of this row move, or NODE_PART_COUNT.
node_part part_of_key(const field *row);

// From the movers, once all are known.
void glb_add_animations(glb *g);
