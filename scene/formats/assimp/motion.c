// FBX and COLLADA: clips, and the bones that bend meshes. At rest, a mesh stays as it was bound.
#include "scene/animate/deformer.h"
#include "scene/formats/assimp/convert.h"
#include "scene/formats/vertices.h"

enum {
    MOST_INFLUENCES = 8,
    USUAL_TICKS_PER_SECOND = 25
};

static set_key key_of_node(const struct aiString *name) {
    return key_of_name(span_of(name->data));
}

bool convert_node(conversion *c, const struct aiNode *source, affine rest, uint32_t parent) {
    rig *r = &c->out->rig;
    uint32_t number = key_set_add(&c->node_names, key_of_node(&source->mName));
    return number != NO_INDEX &&
           (number < c->named_nodes.count || ARRAY_PUSH(c->named_nodes, r->nodes.count)) &&
           ARRAY_PUSH(r->nodes, rig_node_of(rest, parent));
}

static uint32_t find_node(const conversion *c, const struct aiString *name) {
    uint32_t number = key_set_find(&c->node_names, key_of_node(name));
    return number == NO_INDEX ? NO_INDEX : c->named_nodes.items[number];
}

// Returns its time, in ticks.
static double read_key(const struct aiNodeAnim *channel, node_part part, uint32_t key,
                       float *values) {
    if (part == NODE_ROTATION) {
        struct aiQuaternion q = channel->mRotationKeys[key].mValue;
        memcpy(values, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof(float));
        return channel->mRotationKeys[key].mTime;
    }
    struct aiVectorKey read =
        (part == NODE_SCALE ? channel->mScalingKeys : channel->mPositionKeys)[key];
    memcpy(values, (float[]){read.mValue.x, read.mValue.y, read.mValue.z}, 3 * sizeof(float));
    return read.mTime;
}

static bool add_track(conversion *c, const struct aiNodeAnim *channel, node_part part,
                      double ticks) {
    rig *r = &c->out->rig;
    uint32_t node = find_node(c, &channel->mNodeName), width = part == NODE_ROTATION ? 4 : 3;
    uint32_t count = part == NODE_ROTATION ? channel->mNumRotationKeys
                     : part == NODE_SCALE  ? channel->mNumScalingKeys
                                           : channel->mNumPositionKeys;
    size_t size = (size_t)count * (1 + width);
    if (node == NO_INDEX || !count)
        return true;
    if (!ARRAY_RESERVE(r->numbers, r->numbers.count + size))
        return false;
    rig_track track = {
        node * NODE_PART_COUNT + part, INTERPOLATION_LINEAR, count, width, r->numbers.count,
        r->numbers.count + count};
    float *times = r->numbers.items + track.times;
    bool is_in_order = true;
    for (uint32_t key = 0; key < count; key++) {
        times[key] =
            (float)(read_key(channel, part, key, times + count + (size_t)key * width) / ticks);
        is_in_order &= key == 0 || times[key] >= times[key - 1];
    }
    if (!is_in_order || !floats_are_finite(times, size)) {
        warn(&c->out->warnings, "%s: node \"%.100s\": keys that are damaged are left out", c->path,
             channel->mNodeName.data);
        return true;
    }
    r->numbers.count += (uint32_t)size;
    return ARRAY_PUSH(r->tracks, track);
}

static bool add_clip(conversion *c, const struct aiAnimation *source) {
    double ticks = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
    if (source->mNumMorphMeshChannels || source->mNumMeshChannels)
        warn(&c->out->warnings, "%s: blend shapes do not move; export as glTF to play them",
             c->path);
    for (unsigned i = 0; i < source->mNumChannels; i++)
        for (node_part part = 0; part < NODE_WEIGHTS; part++)
            if (!add_track(c, source->mChannels[i], part, ticks))
                return false;
    char *name = source->mName.length ? strdup(source->mName.data) : NULL;
    return (name || !source->mName.length) && rig_end_clip(&c->out->rig, name);
}

// A vertex keeps its strongest.
static void add_influences(deformer *d, const struct aiBone *bone, uint32_t joint,
                           uint32_t vertex_count) {
    for (const struct aiVertexWeight *given = bone->mWeights;
         given && given < bone->mWeights + bone->mNumWeights; given++) {
        if (given->mVertexId >= vertex_count || !isfinite(given->mWeight))
            continue;
        influence *own = d->influences + (size_t)given->mVertexId * MOST_INFLUENCES, *weakest = own;
        for (uint32_t i = 1; i < MOST_INFLUENCES; i++)
            weakest = own[i].weight < weakest->weight ? &own[i] : weakest;
        if (given->mWeight > weakest->weight)
            *weakest = (influence){joint, given->mWeight};
    }
}

// Assimp 5.2 gives zeros for a COLLADA skin that leaves its bind shape matrix out. The mesh is then
// taken to be bound where the nodes are at rest.
static affine find_unbind(const rig *r, const struct aiBone *bone, uint32_t bone_node,
                          uint32_t mesh_node) {
    affine given = to_affine(bone->mOffsetMatrix), to_bone = affine_identity();
    if (affine_stretch(given) > 0)
        return given;
    affine_invert(mount_transform(r, (clip_cue){0}, (mount){bone_node, affine_identity()}),
                  &to_bone);
    return affine_multiply(
        to_bone, mount_transform(r, (clip_cue){0}, (mount){mesh_node, affine_identity()}));
}

// Joint 0 is the mesh's own node, for the vertices that no bone holds.
static bool add_bones(const conversion *c, const struct aiMesh *source, uint32_t node,
                      mesh *geometry) {
    deformer *d = geometry->deformer = calloc(1, sizeof *d);
    uint32_t count = source->mNumBones + 1;
    if (!d || !(d->joints = calloc(count, sizeof *d->joints)) ||
        !(d->rest_joints = calloc(count, sizeof *d->rest_joints)) ||
        !(d->influences = calloc(geometry->vertex_count, MOST_INFLUENCES * sizeof(influence))))
        return false;
    d->counts = (deform_counts){count, .influences = MOST_INFLUENCES};
    for (uint32_t i = 0; i < count; i++) {
        const struct aiBone *bone = i ? source->mBones[i - 1] : NULL;
        uint32_t found = bone ? find_node(c, &bone->mName) : NO_INDEX;
        affine unbind =
            found == NO_INDEX ? affine_identity() : find_unbind(&c->out->rig, bone, found, node);
        d->joints[i] = (rig_joint){{AFFINE_ROWS(unbind)}, .node = found == NO_INDEX ? node : found};
        d->rest_joints[i].axes = mat3_identity();
        if (bone)
            add_influences(d, bone, i, geometry->vertex_count);
    }
    for (size_t i = 0; i < (size_t)geometry->vertex_count * MOST_INFLUENCES; i += MOST_INFLUENCES)
        d->influences[i].weight = d->influences[i].weight > 0.0f ? d->influences[i].weight : 1.0f;
    deformer_balance_weights(d, geometry->vertex_count);
    return true;
}

bool convert_motion(conversion *c, const uint32_t *kept) {
    model *out = c->out;
    const struct aiMesh **sources = calloc((size_t)out->meshes.count + 1, sizeof(struct aiMesh *));
    bool ok = sources;
    for (unsigned i = 0; ok && i < c->source->mNumMeshes; i++)
        if (kept[i] != NO_INDEX)
            sources[kept[i]] = c->source->mMeshes[i];
    for (uint32_t i = 0; ok && i < out->parts.count; i++) {
        uint32_t index = out->parts.items[i].mesh;
        mount *riding = &out->rig.mounts.items[i];
        if (!sources[index]->mNumBones)
            continue;
        ok = out->meshes.items[index].deformer ||
             add_bones(c, sources[index], riding->node, &out->meshes.items[index]);
        riding->node = NO_INDEX;
    }
    free(sources);
    for (unsigned i = 0; ok && i < c->source->mNumAnimations; i++)
        ok = add_clip(c, c->source->mAnimations[i]);
    return ok;
}
