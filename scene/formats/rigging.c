#include "scene/formats/rigging.h"

#include "scene/animate/deformer.h"

// Keeps the mesh's vertices as those that were bound, and puts its pose at rest in their place.
static bool bind_mesh(mesh *geometry) {
    deformer *d = geometry->deformer;
    size_t count = geometry->vertex_count;
    d->positions = geometry->positions;
    d->normals = geometry->normals;
    d->tangents = geometry->tangents;
    geometry->positions = calloc(count + 1, sizeof(vec3));
    geometry->normals = d->normals ? calloc(count + 1, sizeof(vec3)) : NULL;
    geometry->tangents = d->tangents ? calloc(count + 1, sizeof(vec4)) : NULL;
    if (!geometry->positions || (d->normals && !geometry->normals) ||
        (d->tangents && !geometry->tangents))
        return false;
    deform_view view = deformer_at_rest(d);
    size_t mirrored = 0;
    for (uint32_t i = 0; i < count; i++) {
        deformed_vertex moved = deform_vertex(&view, i);
        geometry->positions[i] = moved.position;
        if (geometry->normals)
            geometry->normals[i] = moved.normal;
        if (geometry->tangents)
            geometry->tangents[i] = moved.tangent;
        mirrored += moved.is_mirrored;
    }
    // The mirror is now in the vertices, where the renderer cannot see it.
    if (mirrored > count / 2)
        mesh_turn_over(geometry);
    return true;
}

static bool settle_mounts(model *loaded) {
    rig *r = &loaded->rig;
    bool *is_moved = calloc((size_t)r->nodes.count + 1, sizeof *is_moved);
    if (!is_moved)
        return false;
    for (uint32_t i = 0; i < r->tracks.count; i++) {
        uint32_t target = r->tracks.items[i].target;
        is_moved[target / NODE_PART_COUNT] |= target % NODE_PART_COUNT != NODE_WEIGHTS;
    }
    for (uint32_t i = 0; i < r->mounts.count; i++)
        r->mounts.items[i] = rig_settle(r, is_moved, r->mounts.items[i]);
    for (uint32_t i = 0; i < loaded->cameras.count; i++)
        loaded->cameras.items[i].riding = rig_settle(r, is_moved, loaded->cameras.items[i].riding);
    free(is_moved);
    return true;
}

bool model_finish_rig(const char *path, model *loaded) {
    if (loaded->rig.clips.count && rig_depth(&loaded->rig, MAX_RIG_DEPTH) > MAX_RIG_DEPTH) {
        warn(&loaded->warnings,
             "%s: its clips are left out: its nodes are nested more than %d deep", path,
             MAX_RIG_DEPTH);
        rig_free(&loaded->rig);
    }
    bool moves = loaded->rig.clips.count;
    for (uint32_t i = 0; i < loaded->meshes.count; i++) {
        mesh *geometry = &loaded->meshes.items[i];
        if (geometry->deformer && !bind_mesh(geometry))
            return false;
        if (!moves) {
            deformer_free(geometry->deformer);
            geometry->deformer = NULL;
        }
    }
    if (moves)
        return settle_mounts(loaded);
    rig_free(&loaded->rig);
    return true;
}
