// FBX and COLLADA: meshes, and the nodes that place them.
#include <float.h>

#include "scene/formats/assimp/convert.h"

static vec3 to_vec3(struct aiVector3D v) {
    return v3(v.x, v.y, v.z);
}

static vec3 finite_or_zero(vec3 v) {
    return v3_is_finite(v) ? v : v3_all(0.0f);
}

static bool allocate_vertices(const struct aiMesh *source, mesh *geometry) {
    geometry->vertex_count = source->mNumVertices;
    vertex_arrays wanted = {source->mNormals, source->mTextureCoords[0], source->mColors[0]};
    return mesh_allocate_vertices(geometry, wanted) &&
           (!wanted.uvs || !source->mTextureCoords[1] ||
            (geometry->uvs[1] = calloc(geometry->vertex_count, sizeof(vec2))));
}

static bool convert_vertices(const conversion *c, const struct aiMesh *source, mesh *geometry) {
    if (!allocate_vertices(source, geometry))
        return FAIL_OUT_OF_MEMORY(c->why);
    for (uint32_t v = 0; v < geometry->vertex_count; v++) {
        geometry->positions[v] = to_vec3(source->mVertices[v]);
        if (!v3_is_finite(geometry->positions[v]))
            return FAIL(c->why, STATUS_INPUT, "mesh \"%.100s\": a position is not finite",
                        source->mName.data);
        if (geometry->normals)
            geometry->normals[v] = finite_or_zero(to_vec3(source->mNormals[v]));
        for (int set = 0; set < 2 && geometry->uvs[set]; set++) {
            vec3 uv = finite_or_zero(to_vec3(source->mTextureCoords[set][v]));
            geometry->uvs[set][v] = v2(uv.x, 1.0f - uv.y);
        }
        if (geometry->colors) {
            struct aiColor4D rgba = source->mColors[0][v];
            vec3 color = finite_or_zero(v3(rgba.r, rgba.g, rgba.b));
            geometry->colors[v] = v4(color.x, color.y, color.z, 1.0f);
        }
    }
    return true;
}

// Assimp has rounded the file's numbers to floats, whose steps far from the origin can be coarser
// than the mesh.
static void check_precision(const conversion *c, const struct aiMesh *source,
                            const mesh *geometry) {
    aabb bounds = mesh_find_bounds(geometry);
    double step = FLT_EPSILON * v3_largest(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    double edges = 0;
    for (size_t i = 0; i < geometry->triangle_count; i++)
        edges += v3_length(v3_sub(geometry->positions[geometry->indices[3 * i]],
                                  geometry->positions[geometry->indices[3 * i + 1]]));
    if (step > 0.01 * edges / geometry->triangle_count && step > 1e-3)
        warn(&c->out->warnings,
             "%s: mesh \"%.100s\": precision is lost, since this far from the origin Assimp "
             "rounds positions by up to %.2g; export it near the origin, or as OBJ or PLY",
             c->path, source->mName.data, step / 2);
}

// Leaves `geometry` without vertices if it has no triangles.
static bool convert_mesh(const conversion *c, const struct aiMesh *source, mesh *geometry) {
    if (!source->mNumFaces || !source->mNumVertices)
        return true;
    if (!(geometry->indices = calloc(source->mNumFaces, 3 * sizeof(uint32_t))))
        return FAIL_OUT_OF_MEMORY(c->why);
    for (unsigned f = 0; f < source->mNumFaces; f++) {
        const struct aiFace *face = &source->mFaces[f];
        if (face->mNumIndices != 3)
            continue;
        memcpy(geometry->indices + 3 * (size_t)geometry->triangle_count++, face->mIndices,
               3 * sizeof(uint32_t));
    }
    if (geometry->triangle_count < source->mNumFaces)
        warn(&c->out->warnings, "%s: mesh \"%.100s\": lines and points are not drawn", c->path,
             source->mName.data);
    if (!geometry->triangle_count)
        return true;
    if (!convert_vertices(c, source, geometry))
        return false;
    check_precision(c, source, geometry);
    return true;
}

// `kept` gets the index in the model of each of the source's meshes, or NO_INDEX.
static bool convert_meshes(const conversion *c, uint32_t *kept) {
    if (!ARRAY_RESERVE(c->out->meshes, c->source->mNumMeshes))
        return FAIL_OUT_OF_MEMORY(c->why);
    for (unsigned i = 0; i < c->source->mNumMeshes; i++) {
        mesh geometry = {0};
        bool ok = convert_mesh(c, c->source->mMeshes[i], &geometry);
        kept[i] = ok && geometry.vertex_count ? c->out->meshes.count++ : NO_INDEX;
        if (kept[i] == NO_INDEX)
            mesh_free(&geometry);
        else
            c->out->meshes.items[kept[i]] = geometry;
        if (!ok)
            return false;
    }
    return true;
}

static bool add_node(conversion *c, const uint32_t *kept, const struct aiNode *node, affine parent,
                     uint32_t parent_index) {
    affine local = to_affine(node->mTransformation), world = affine_multiply(parent, local);
    rig *r = &c->out->rig;
    mount riding = {r->nodes.count, affine_identity()};
    if (c->source->mNumAnimations && !convert_node(c, node, local, parent_index))
        return FAIL_OUT_OF_MEMORY(c->why);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        unsigned index = node->mMeshes[i];
        if (index >= c->source->mNumMeshes || kept[index] == NO_INDEX)
            continue;
        model_part part = {.mesh = kept[index],
                           .material = c->source->mMeshes[index]->mMaterialIndex,
                           .transform = world};
        if (!affine_is_finite(world) || part.material >= c->source->mNumMaterials)
            return FAIL(c->why, STATUS_INPUT,
                        "node \"%.100s\": its transform is not finite, or its material is missing",
                        node->mName.data);
        if ((node->mName.length && !(part.name = strdup(node->mName.data))) ||
            (c->source->mNumAnimations && !ARRAY_PUSH(r->mounts, riding)) ||
            !ARRAY_PUSH(c->out->parts, part)) {
            free(part.name);
            return FAIL_OUT_OF_MEMORY(c->why);
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(c, kept, node->mChildren[i], world, riding.node))
            return false;
    return true;
}

const struct aiMetadataEntry *find_metadata(const conversion *c, const char *key) {
    const struct aiMetadata *data = c->source->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++)
        if (strcmp(data->mKeys[i].data, key) == 0)
            return &data->mValues[i];
    return NULL;
}

static double metadata_number(const conversion *c, const char *key, double fallback) {
    const struct aiMetadataEntry *entry = find_metadata(c, key);
    return !entry                      ? fallback
           : entry->mType == AI_INT32  ? (double)*(const int32_t *)entry->mData
           : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
           : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                       : fallback;
}

// Turns the file's up axis to y, and FBX's units to metres. Assimp does so itself for COLLADA, and
// in later versions for FBX, through the root's transform.
static affine find_convention(const conversion *c) {
    affine root = to_affine(c->source->mRootNode->mTransformation);
    affine turn = affine_identity();
    if (metadata_number(c, "UpAxis", 1) == 2 && root.y.y > 0)
        turn = affine_z_up_to_y_up();
    double centimetres = metadata_number(c, "UnitScaleFactor", 0);
    double scale = centimetres > 0 ? centimetres / 100 / d3_length(root.x) : 1;
    return (affine){
        .x = d3_scale(turn.x, scale), .y = d3_scale(turn.y, scale), .z = d3_scale(turn.z, scale)};
}

bool convert_geometry(conversion *c) {
    // For a file of bare nodes, Assimp makes up a mesh and sets this flag.
    if (c->source->mFlags & AI_SCENE_FLAGS_INCOMPLETE || !c->source->mRootNode)
        return FAIL(c->why, STATUS_INPUT, "holds no geometry");
    if (c->source->mNumCameras || c->source->mNumLights)
        warn(&c->out->warnings,
             "%s: cameras and lights are left out, since exporters disagree on their units; "
             "export as glTF to keep them",
             c->path);
    uint32_t *kept = calloc(c->source->mNumMeshes + 1, sizeof *kept);
    if (!kept)
        return FAIL_OUT_OF_MEMORY(c->why);
    affine convention = find_convention(c);
    bool moves = c->source->mNumAnimations;
    bool ok = convert_meshes(c, kept) &&
              (!moves || ARRAY_PUSH(c->out->rig.nodes, rig_node_of(convention, NO_INDEX)) ||
               FAIL_OUT_OF_MEMORY(c->why)) &&
              add_node(c, kept, c->source->mRootNode, convention, 0) &&
              (!moves || convert_motion(c, kept) || FAIL_OUT_OF_MEMORY(c->why));
    key_set_free(&c->node_names);
    ARRAY_FREE(c->named_nodes);
    free(kept);
    return ok;
}
