// Groups, shapes, lights and models, as a tree of nodes.
#include "scene/file/schema.h"
#include "scene/share/glb/parts.h"
#include "scene/space/decompose.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"

// One object's copy of its model's rig, which is made as far as its parts need it.
typedef struct rig_copy {
    const rig *r;
    uint32_t object, root;
    uint32_t *nodes; // 1 + the GLB's node for each of the rig's, or 0
    uint8_t *moved;  // a bit for each node_part that some clip sets
} rig_copy;

static uint32_t add_rig_node(glb *g, const rig_copy *copy, uint32_t index) {
    if (index == NO_INDEX || g->failed)
        return copy->root;
    if (copy->nodes[index])
        return copy->nodes[index] - 1;
    const rig_node *source = &copy->r->nodes.items[index];
    uint32_t parent = add_rig_node(g, copy, source->parent), node;
    glb_key name = glb_key_of("node %u", index);
    if (copy->moved[index] & ~(1u << NODE_WEIGHTS)) {
        node = glb_add_node(g, parent, name.text);
        glb_pose_node(g, node, source->translation, source->rotation, source->scale);
    } else {
        node = glb_add_placed_node(g, parent, name.text, affine_of_pose(&source->rest));
    }
    for (node_part part = 0; part < NODE_WEIGHTS; part++)
        if (copy->moved[index] >> part & 1)
            glb_add_mover(g, (mover){MOVER_CLIP, part, node, copy->object, .rig_node = index});
    copy->nodes[index] = node + 1;
    return node;
}

static void store_columns(affine t, float columns[16]) {
    const dvec3 axes[] = {t.x, t.y, t.z, t.origin};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        vec4 column =
            v4((float)axes[i].x, (float)axes[i].y, (float)axes[i].z, i == 3 ? 1.0f : 0.0f);
        memcpy(columns + 4 * i, &column, sizeof column);
    }
}

static uint32_t add_skin(glb *g, const rig_copy *copy, const mesh *geometry) {
    const deformer *d = geometry->deformer;
    size_t count = (size_t)d->counts.joints + skin_needs_anchor(geometry);
    float *matrices = glb_allocate(g, count, 16 * sizeof(float));
    json_t *skin = json_object();
    for (size_t i = 0; matrices && i < count; i++) {
        bool is_anchor = i == d->counts.joints;
        uint32_t node = is_anchor ? glb_add_node(g, copy->root, "anchor")
                                  : add_rig_node(g, copy, d->joints[i].node);
        glb_append(g, skin, "joints", json_integer(node));
        store_columns(is_anchor ? affine_identity() : affine_of_pose(&d->joints[i].unbind),
                      matrices + 16 * i);
    }
    glb_set(g, skin, "inverseBindMatrices",
            glb_add_array(g, (glb_array){matrices, count, .width = 16}));
    free(matrices);
    return glb_append(g, g->root, "skins", skin);
}

static void show_mesh(glb *g, uint32_t node, uint32_t object, const model_part *part,
                      const char *name) {
    glb_set(g, glb_node(g, node), "mesh", json_integer(glb_add_mesh(g, object, part, name)));
}

// `copy` has no rig unless the model has clips.
static void add_part(glb *g, const rig_copy *copy, const model_part *part,
                     const char *object_name) {
    const scene_model *source = &g->s->models.items[g->s->objects.items[copy->object].model];
    const mesh *geometry = part->mesh == NO_INDEX ? NULL : &g->s->meshes.items[part->mesh];
    if (geometry ? !geometry->vertex_count : g->s->settings.lights == LIGHTS_NONE)
        return;
    if (geometry && mesh_is_splats(geometry)) {
        warn(g->warnings, "%s: its splats are left out; pack the scene to keep them", object_name);
        g->splat_source = source->path ? source->path : object_name;
        return;
    }
    mount riding =
        copy->r ? copy->r->mounts.items[part - source->parts] : (mount){NO_INDEX, part->transform};
    uint32_t parent = add_rig_node(g, copy, riding.node);
    const char *name = part->name ? part->name : object_name;
    if (!geometry) {
        light shown = scene_part_light(&g->s->objects.items[copy->object], part);
        glb_add_light(g, parent, name, riding.within, &shown);
        return;
    }
    bool is_unmoved = affines_equal(riding.within, affine_identity());
    bool is_whole_object = !copy->r && source->part_count == 1 && is_unmoved;
    uint32_t node = is_whole_object ? parent : glb_add_placed_node(g, parent, name, riding.within);
    show_mesh(g, node, copy->object, part, name);
    const deformer *d = geometry->deformer;
    if (!copy->r || !d)
        return;
    if (d->counts.influences)
        glb_set(g, glb_node(g, node), "skin", json_integer(add_skin(g, copy, geometry)));
    if (d->counts.influences && (riding.node != NO_INDEX || !is_unmoved))
        warn(g->warnings, "%s: loses its own transform, since in glTF only joints place a skin",
             name);
    if (d->counts.targets)
        glb_add_mover(g, (mover){MOVER_CLIP, NODE_WEIGHTS, node, copy->object,
                                 .rig_node = d->counts.node, .morphed = d});
}

static void add_model(glb *g, uint32_t index, uint32_t node, const char *name) {
    const scene_object *object = &g->s->objects.items[index];
    rig_copy copy = {g->s->models.items[object->model].rig, index, .root = node};
    if (copy.r) {
        copy.nodes = glb_allocate(g, copy.r->nodes.count, sizeof *copy.nodes);
        copy.moved = glb_allocate(g, copy.r->nodes.count, sizeof *copy.moved);
        for (uint32_t i = 0; copy.moved && i < copy.r->tracks.count; i++) {
            uint32_t target = copy.r->tracks.items[i].target;
            copy.moved[target / NODE_PART_COUNT] |= 1u << target % NODE_PART_COUNT;
        }
    }
    part_range parts = scene_object_parts(g->s, object);
    for (const model_part *part = parts.first; part != parts.end && !g->failed; part++)
        add_part(g, &copy, part, name);
    free(copy.nodes);
    free(copy.moved);
}

// Gives the node in whose space its contents lie. A shear comes between its turn and its scale,
// which may both have keys.
static uint32_t add_posed_node(glb *g, uint32_t index, uint32_t parent, const char *name) {
    const scene_object *object = &g->s->objects.items[index];
    dvec3 stretch = object->kind == OBJECT_SHAPE ? shape_stretch(object) : d3(1, 1, 1);
    dvec3 scale = d3_mul(object->pose.scale, stretch);
    double turn[4];
    rotation_quaternion(object->pose.rotation, turn);
    uint32_t outer = glb_add_node(g, parent, name), inner = outer;
    glb_pose_node(g, outer, D3_NUMBERS(object->pose.position), turn, NULL);
    if (pose_is_sheared(&object->pose)) {
        affine shear = pose_to_affine((pose){.scale = {1, 1, 1}, .shear = object->pose.shear});
        inner = glb_add_node(g, glb_add_placed_node(g, outer, "shear", shear), name);
    }
    glb_pose_node(g, inner, NULL, NULL, D3_NUMBERS(scale));
    for (node_part part = 0; object->keys && part < NODE_WEIGHTS; part++)
        glb_add_mover(g, (mover){MOVER_KEYS, part, part == NODE_SCALE ? inner : outer, index,
                                 .stretch = stretch});
    if (object->category)
        glb_set_text(g, glb_object(g, glb_node(g, outer), "extras"), "category", object->category);
    return inner;
}

static void warn_of_object(glb *g, const scene_object *object, const char *name) {
    if (object->hidden_from_camera)
        warn(g->warnings, "%s: glTF has no \"hidden_from_camera\", so cameras will see it", name);
    if (object->catcher)
        warn(g->warnings, "%s: glTF has no \"catcher\", so it becomes an ordinary surface", name);
    for (uint32_t track = 0; object->keys && track < object->keys->track_count; track++) {
        const field *row = object->keys->keys[object->keys->starts[track]].row;
        if (part_of_key(row) == NODE_PART_COUNT)
            warn(g->warnings, "%s: the keys of \"%s\" are left out; only its pose moves", name,
                 row->key);
    }
}

static uint32_t add_object(glb *g, uint32_t index, uint32_t parent, const char *name) {
    const scene_object *object = &g->s->objects.items[index];
    warn_of_object(g, object, name);
    uint32_t node = add_posed_node(g, index, parent, name);
    if (object->kind == OBJECT_SHAPE)
        glb_set(
            g, glb_node(g, node), "mesh",
            json_integer(glb_add_shape(g, object->shape, scene_assigned_material(g->s, index))));
    else if (object->kind == OBJECT_LIGHT)
        glb_add_light(g, node, name, affine_identity(), &object->light);
    else if (object->kind == OBJECT_MODEL)
        add_model(g, index, node, name);
    return node;
}

static const char *name_of(const scene *s, const scene_object *object) {
    const char *path = object->kind == OBJECT_MODEL ? s->models.items[object->model].path : NULL;
    return object->name ? object->name
           : path       ? path_file_name(path)
                        : object_type_names[object_type_of(object)];
}

void glb_add_objects(glb *g, uint32_t root) {
    const scene *s = g->s;
    uint32_t *nodes = glb_allocate(g, s->objects.count, sizeof *nodes);
    for (uint32_t i = 0; nodes && !g->failed && i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i];
        if (object->hidden) {
            warn(g->warnings, "%s: is hidden, and so is left out", name_of(s, object));
            i = scene_subtree_end(s, i) - 1;
        } else {
            nodes[i] = add_object(g, i, object->parent == NO_INDEX ? root : nodes[object->parent],
                                  name_of(s, object));
        }
    }
    free(nodes);
}
